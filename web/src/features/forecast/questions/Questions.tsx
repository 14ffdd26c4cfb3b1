import { setSymbolParams, hrefOfView } from "../../../navigation/selection";
import type { ForecastDay } from "../../../widgets/forecast/viewModel";
import { questionState, currentQuestion, type Defaults, QUESTIONS } from "./state";
import { Reach } from "./Reach";
import { Trade } from "./Trade";
import { Units } from "../../../widgets/forecast/Units";
import "./questions.css";

const ANSWERS = { reach: Reach, trade: Trade };

/**
 * Open a question, and bring it into sight. On a phone the tabs may lie at the foot of the screen, where a
 * press would seem to do nothing.
 */
function choose(question: string, tab: HTMLElement) {
  setSymbolParams({ ask: question }, { replace: true });
  if (tab.getBoundingClientRect().top > 0.6 * innerHeight)
    tab.scrollIntoView({ block: "center", behavior: "smooth" });
}

export function Questions(basis: ForecastDay & Defaults) {
  const question = currentQuestion();
  const Answer = ANSWERS[question];
  return (
    <>
      <div class="question-tabs" role="group" aria-label="Your question">
        {Object.entries(QUESTIONS).map(([name, text]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === question}
            onClick={(event) => choose(name, event.currentTarget)}
          >
            {text}
          </button>
        ))}
        <button type="button" onClick={() => (location.hash = hrefOfView("options"))}>
          Options
        </button>
      </div>
      <div class="stack answer">
        <Answer {...questionState(basis)} />
        <Units forecast={basis.forecast} />
      </div>
    </>
  );
}
