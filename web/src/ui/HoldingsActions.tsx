import { tableOf } from "../risk/holdingsTable";
import { deleteHoldings, holdings, totalCurrency, typedRates } from "../store/holdings";
import { downloadCsv } from "./download";
import { ExportOrDelete } from "./ExportOrDelete";

function exportHoldings(): void {
  const settings = { currency: totalCurrency.peek(), rates: typedRates.peek() };
  downloadCsv("holdings.csv", tableOf(holdings.peek() ?? [], settings));
}

/** Export and Delete, in the portfolio and under "Your data". */
export function HoldingsActions() {
  return (
    <div>
      <ExportOrDelete subject="holdings" shown="" onExport={exportHoldings} onDelete={deleteHoldings} />
    </div>
  );
}
