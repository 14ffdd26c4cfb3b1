import { useMemo } from "preact/hooks";
import { figuresOf } from "../../../risk/figures";
import { isCounted } from "../../../risk/holdings";
import { route } from "../../../navigation/route";
import type { Analysis } from "../analysis";
import { Crashes } from "./Crashes";
import { Holdings } from "./Holdings";
import { chosenCalendar } from "./questionState";
import { CashOnly, Summary } from "./Summary";
import { WhatIf } from "./WhatIf";

/** The analysis on the page. `isCurrent` is false while the analysis is the one from before a change. */
export function Results({ analysis, isCurrent }: { analysis: Analysis; isCurrent: boolean }) {
  const { scenarios, positions, rows, day } = analysis;
  const calendar = useMemo(() => chosenCalendar(scenarios?.assets ?? [], day), [analysis, route.value]);
  const { horizon } = calendar.ahead;
  const figures = useMemo(() => scenarios && figuresOf(scenarios, positions, horizon), [analysis, horizon]);
  const hasTotal = rows.some(isCounted);
  return (
    <>
      {scenarios && figures ? (
        <div class="with-aside portfolio">
          <Summary analysis={analysis} figures={figures} calendar={calendar} />
          <Crashes analysis={analysis} figures={figures} past={scenarios.past} day={calendar.ahead.day} />
        </div>
      ) : (
        hasTotal && <CashOnly analysis={analysis} />
      )}
      {hasTotal && <WhatIf {...{ analysis, figures, calendar, isCurrent }} />}
      <Holdings rows={rows} analysis={analysis} risk={figures?.risk} isCurrent={isCurrent} />
    </>
  );
}
