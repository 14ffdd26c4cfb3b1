import { adjust } from "../../../ui/selection";
import { type Asked, askedQuestion, QUESTIONS } from "./asked";
import { Option } from "./Option";
import { Reach } from "./Reach";
import { Trade } from "./Trade";
import "./questions.css";

const ANSWERS = { reach: Reach, trade: Trade, option: Option };

export function Questions(asked: Asked) {
  const question = askedQuestion();
  const Answer = ANSWERS[question];
  return (
    <>
      <div class="question-tabs" role="group" aria-label="Your question">
        {Object.entries(QUESTIONS).map(([name, text]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === question}
            onClick={() => adjust({ ask: name }, { replace: true })}
          >
            {text}
          </button>
        ))}
      </div>
      <div class="stack answer">
        <Answer {...asked} />
      </div>
    </>
  );
}
