import { tableOf } from "../risk/holdingsTable";
import { deleteHoldings, holdings, totalCurrency, typedRates } from "../store/holdings";
import { downloadCsv } from "../ui/download";
import { ExportOrDelete } from "../ui/ExportOrDelete";

function exportHoldings(): void {
  const settings = { currency: totalCurrency.peek(), rates: typedRates.peek() };
  downloadCsv("holdings.csv", tableOf(holdings.peek() ?? [], settings));
}

/** Export and Delete, in the portfolio and under "Your data". */
export function HoldingsActions() {
  return (
    <div>
      <ExportOrDelete name="holdings" suffix="" onExport={exportHoldings} onDelete={deleteHoldings} />
    </div>
  );
}
