import fc from "fast-check";
import { expect, test } from "vitest";
import { type Answers, readHoldings } from "../../../../web/src/features/portfolio/read";
import { typedQuantity, typedShares } from "../../../../web/src/features/portfolio/read/amounts";
import { asTyped } from "../../../../web/src/ui/typedNumber";

const read = (text: string, answers?: Answers) => readHoldings(new File([text], "mine.csv"), answers);

async function quantities(text: string, answers?: Answers) {
  const { holdings } = await read(text, answers);
  return Object.fromEntries(holdings.map(({ symbol, quantity }) => [symbol, quantity]));
}

const FORMS: Record<string, [string, Record<string, number>]> = {
  "typed lines": ["AAPL 10\nKO 2.5\n\nXOM -3\n", { AAPL: 10, KO: 2.5, XOM: -3 }],
  "typed with no one separator": ["AAPL, 10\nKO: 20 shares\nXOM 1,5", { AAPL: 10, KO: 20, XOM: 1.5 }],
  "typed number first": ["10 AAPL\n20 KO", { AAPL: 10, KO: 20 }],
  "typed lines of any length": [
    "My holdings\nAAPL 10\ncash EUR 500\nBRK B 5\ncash 1,200.50 USD\nKO 3",
    { AAPL: 10, "Cash (EUR)": 500, "BRK B": 5, "Cash (USD)": 1200.5, KO: 3 },
  ],
  "typed as in a note": [
    "- AAPL - 10\n• 20 shares of KO\n3. XOM x5\nshort JPM 4\nJNJ 2 (short)\nT 7, X 8\n10 B",
    { AAPL: 10, KO: 20, XOM: 5, JPM: -4, JNJ: -2, T: 7, X: 8, B: 10 },
  ],
  "typed under a header": ["Symbol Shares\nBRK B 5\nKO 3", { "BRK B": 5, KO: 3 }],
  "shorts in a broker's words": [
    "Symbol,Side,Qty\nA,L,1\nB,Sell Short,2\nC,S,3\nD,SHORT_,4\nE,SS,5",
    { A: 1, B: -2, C: -3, E: -5 },
  ],
  "shorts in a column of their own": [
    "Symbol,Long Qty,Short Qty\nA,5,0\nB,0,2\nC,,3",
    { A: 5, B: -2, C: -3 },
  ],
  "shorts that only their type or value shows": [
    "Symbol,Type,Quantity,Value\nA,S,1,50\nB,Short,2,50\nC,Margin,3,($150.00)",
    { A: 1, B: -2, C: -3 },
  ],
  "a statement's balances": [
    `Cash Report,Header,Currency Summary,Currency,Total
Cash Report,Data,Ending Cash,Base Currency Summary,1220
Open Positions,Header,Asset Category,Currency,Symbol,Quantity,Mult
Open Positions,Data,Stocks,USD,KO,100,1
Forex Balances,Header,Asset Category,Currency,Description,Quantity,Close Price
Forex Balances,Data,Forex,USD,EUR,200,1.1
Forex Balances,Data,Forex,USD,USD,1000,1`,
    { KO: 100, "Cash (EUR)": 200, "Cash (USD)": 1000 },
  ],
  "a trailing minus": ["KO,3\nXOM,7-", { KO: 3, XOM: -7 }],
  "one line": ["AAPL 10", { AAPL: 10 }],
  "symbols that are numbers": ["0700,100\n7203,200", { "0700": 100, 7203: 200 }],
  "titles, lots, cash, a total and a second account": [
    `"Positions for account One as of 04:10 PM ET, 2024/03/08"

"Symbol","Description","Qty (Quantity)","Price","Price Chng %","Mkt Val (Market Value)"
"AAPL","APPLE INC","1,200","$170.73","1.02%","$204,876.00"
"Cash & Cash Investments","--","--","--","--","$1,500.25"
"Account Total","--","--","--","--","$206,376.25"

"Account Two"
"Symbol","Description","Qty (Quantity)","Price","Price Chng %","Mkt Val (Market Value)"
"aapl","APPLE INC","0.5","$170.73","1.02%","$85.37"
"KO","COCA-COLA CO","(40)","$59.52","0.13%","($2,380.80)"
"Account Total","--","--","--","--","($2,295.43)"
`,
    { AAPL: 1200.5, KO: -40, "Cash (no currency)": 1500.25 },
  ],
  "a sweep fund, a Type of Cash and small print": [
    `Account Number,Symbol,Description,Quantity,Last Price,Current Value,Type
Z1,CORE**,HELD IN MONEY MARKET,,,$310.20,Cash,
Z1,KO,COCA-COLA CO,12.345,$59.52,$734.77,Cash,
Z1,COWZ,PACER US CASH COWS 100,3,$55.10,$165.30,Cash,

"Prices are as of the last close, and may be delayed."
"Date downloaded Mar-08-2024 6:02 p.m ET"
`,
    { "Cash (no currency)": 310.2, KO: 12.345, COWZ: 3 },
  ],
  "trades under the holdings": [
    `Investment Name,Symbol,Shares,Share Price,Total Value,
Total Stock Market ETF,VTI,30,250.10,7503.00,

Trade Date,Settlement Date,Transaction Type,Symbol,Shares,Share Price,
2024-01-02,2024-01-04,Buy,VTI,10,236.00,
`,
    { VTI: 30 },
  ],
  "a statement in sections": [
    `Statement,Header,Field Name,Field Value
Statement,Data,Period,"March 8, 2024"
Open Positions,Header,DataDiscriminator,Currency,Symbol,Quantity,Cost Price,Close Price,Value,Code
Open Positions,Data,Summary,USD,KO,100,50,59.52,5952,
Open Positions,Data,Lot,USD,KO,60,48,59.52,3571.2,LT
Open Positions,Data,Lot,USD,KO,40,53,59.52,2380.8,ST
Open Positions,Total,,USD,,,,,5952,
Dividends,Header,Currency,Date,Description,Amount
Dividends,Data,USD,2024-01-02,KO Dividend,46
Trades,Header,DataDiscriminator,Currency,Symbol,Quantity,Proceeds,Code
Trades,Data,Order,USD,KO,40,-2120,O
`,
    { KO: 100 },
  ],
  German: [
    "Depotübersicht vom 08.03.2024\nBezeichnung;Kürzel;Stück;Kurs;Währung;Wert\n" +
      "SAP SE;SAP.DE;1.250;176,50;EUR;220.625,00\nVerrechnungskonto;;;;EUR;1.000,50\nSumme;;1.250;;;221.625,50\n",
    { "SAP.DE": 1250, "Cash (EUR)": 1000.5 },
  ],
  "ISINs, and a column with no name": [
    `Product,Symbol/ISIN,Amount,Closing,Local value,,Value in EUR
CASH & CASH FUND (USD),,,,USD,"20,50","18,70"
APPLE INC,US0378331005,7,"170,73",USD,"1195,11","1092,30"`,
    { "Cash (USD)": 20.5, US0378331005: 7 },
  ],
  Portuguese: [
    "Produto\tCódigo de Negociação\tQuantidade\nPETROBRAS\tPETR4\t300\nTotal\t\t300",
    { PETR4: 300 },
  ],
  "symbols under Instrument": ["Instrument,Qty.,Avg. cost,LTP\nSBIN,15,560.5,788.05", { SBIN: 15 }],
  "shorts named in a column": ["Holding,Position,Units\nKO,Short,5\nXOM,Long,6", { KO: -5, XOM: 6 }],
  "dated purchases under their sum": ["Symbol,Quantity\nKO,30\n01/15/2023,10\n06/20/2023,20", { KO: 30 }],
  "tickers that read like words": [
    "Symbol,Quantity,Price,Name\nCASH,10,50.2,\nTOTAL,4,61.5,Total Transport\nNA,2,3.5,\nUSD,8,80.1,\nTotal,24,195.3,",
    { CASH: 10, TOTAL: 4, NA: 2, USD: 8 },
  ],
  "one symbol in two currencies": [
    "Symbol,Quantity,Currency\nRIO,10,GBP\nRIO,5,AUD",
    { RIO: 10, "RIO (AUD)": 5 },
  ],
  "a closed position": ["Symbol,Quantity\nA,0.1\nA,0.2\nA,-0.3\nB,0\nC,1", { C: 1 }],
  "our own export": ["symbol,quantity,name,priced_in\n'=A,1.234,,\n", { "=A": 1.234 }],
};

test.each(Object.keys(FORMS))("holdings are read from %s", async (form) => {
  expect(await quantities(FORMS[form][0])).toEqual(FORMS[form][1]);
});

test("any separator, decimal mark and order of columns gives the same holdings", async () => {
  const held = fc.dictionary(
    fc.stringMatching(/^Q[A-Z]{2,3}$/),
    fc.integer({ min: -1e8, max: 1e8 }).filter(Boolean),
    {
      minKeys: 1,
    },
  );
  const form = [fc.constantFrom(",", ";", "\t", "|"), fc.constantFrom("en-US", "de-DE", "fr-FR")] as const;
  const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  const property = fc.asyncProperty(held, ...form, order, async (cents, separator, locale, columns) => {
    const expected = Object.entries(cents).map(([symbol, amount]) => [symbol, amount / 100] as const);
    const rows = expected.map(([symbol, amount]) => [
      symbol,
      amount.toLocaleString(locale, { minimumFractionDigits: 2 }),
      "Some Company, Inc. 2",
    ]);
    const lines = [["Ticker", "Shares", "Name"], ...rows].map((row) =>
      columns.map((at) => (row[at].includes(separator) ? `"${row[at]}"` : row[at])).join(separator),
    );
    expect(await quantities(`My holdings\n${lines.join("\r\n")}`)).toEqual(Object.fromEntries(expected));
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
}, 60_000);

test("no row is dropped in silence", async () => {
  const { holdings, notes, leftOut } = await read(
    "Symbol,Name,Kind,Account,Quantity\nKO,Coke,Equity,Mine,1\nXOM,Exxon,Equity,Mine,many\nKO,Coke,Equity,Mine,2\nTotal,,,,3",
  );
  expect(holdings).toMatchObject([{ symbol: "KO", quantity: 3, name: "Coke" }]);
  expect(notes).toEqual(["Added up the lots of KO.", "Skipped 1 row of totals."]);
  expect(leftOut).toEqual(["Left out 1 row with no symbol, or no readable quantity or side: XOM."]);
});

test.each([
  ["KO 3\nXOM\nJPM 10 at 130\nT 1", /2 rows .*: XOM, JPM 10 at 130/],
  ["KO 3\nXOM $5000\nJPM 500 EUR\nT 1", /2 rows in money or percent, not shares: XOM, JPM/],
  ["XOM,#N/A\nKO,3\nT,1", /1 row .*: XOM/],
  ["KO,3\nT,1\nF,1,250", /1 row .*: F,1,250/],
  ["Symbol,Type,Quantity\nKO,Stock,3\nKO,Equity Option,-1\nT,Covered call ETF,1", /1 row of options.*: KO/],
  ["Symbol,Quantity,Strike\nKO,3,\nKO,2,65\nT,1,0", /1 row of options.*: KO/],
  ["Symbol,Quantity,Mult\nKO,3,1\nES,2,50\nT,1,1", /1 row of options.*: ES/],
  [
    "Symbol,Quantity,Name\nKO,3,\nKO,1,KO Jun 21 $65 Call\nKO240621C00065000,1,\nT,5000,AT&T 4.3% 02/15/2030\nT,1,",
    /3 rows of options/,
  ],
  ["Cash balance,1500\n\nSymbol,Quantity\nKO,3\nT,1", /Left out the cash/],
])("what can't be a holding is named, and changes no other (%#)", async (text, named) => {
  expect(await quantities(text)).toEqual({ KO: 3, T: 1 });
  expect((await read(text)).leftOut).toEqual([expect.stringMatching(named)]);
});

test("money typed as shares is refused", () => {
  for (const text of ["$5000", "5000 €", "500 eur", "₩9"])
    expect(() => typedShares(text)).toThrow("not a number of shares");
  expect(typedShares("12 shares")).toBe(12);
});

test("what reads two ways is asked", async () => {
  const marks = "Symbol;Quantity\nKO;1.250";
  await expect(read(marks)).rejects.toMatchObject({ question: { kind: "decimal", example: "1.250" } });
  expect(await quantities(marks, { decimal: "," })).toEqual({ KO: 1250 });

  for (const columns of ["Mine,Paid,Count\nKO,55.5,7", "KO,55.5,7"]) {
    await expect(read(columns)).rejects.toMatchObject({ question: { kind: "columns" } });
    expect(await quantities(columns, { columns: { symbol: 0, quantity: 2 } })).toEqual({ KO: 7 });
  }
  await expect(read("Symbol,Value\nKO,5000")).rejects.toMatchObject({ question: { kind: "columns" } });
});

test.each([
  ["", /lists no holdings/],
  ["Symbol,Quantity\n", /no row with both/],
  ["%PDF-1.7", /is a PDF. Export the holdings/],
  ["Symbol,Action,Quantity\nKO,Buy,5\nKO,Sell,2", /lists trades/],
  ["Date,Open,High,Low,Close,Volume\n2024-03-08,1,2,1,2,500", /lists prices/],
  ["Symbol,Date,Close,Volume\nKO,2024-03-08,59.5,500", /lists prices/],
  ['Symbol,Amount\nKO,"$5,000.00"', /gives KO in money or percent/],
  ["Symbol,Quantity\nKO,1,250", /more cells than columns/],
  ["Symbol,Side,Quantity\nKO,B,5\nKO,S,2", /lists trades/],
  [`Symbol,Quantity\n${Array.from({ length: 301 }, (_, i) => `S${i},1`).join("\n")}`, /can have 300/],
])("a file that is no list of holdings is refused with the cause (%#)", async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test("a typed number follows the device's decimal mark only where it reads two ways", () => {
  expect(["1,250", "1.250", "1,5", "−3"].map((text) => typedQuantity(text, "en-US"))).toEqual([
    1250, 1.25, 1.5, -3,
  ]);
  expect(["1,250", "1.5"].map((text) => typedQuantity(text, "de-DE"))).toEqual([1.25, 1.5]);
  expect(() => typedQuantity("1.250", "de-DE")).toThrow("Write 1.250 as 1250 or as 1,250.");
  for (const text of ["0", "ten", "5%", "1e99"])
    expect(() => typedQuantity(text, "en-US")).toThrow("not a number");
  const property = fc.property(fc.integer({ min: 1 }), fc.constantFrom("en-US", "de-DE"), (count, locale) => {
    expect(typedQuantity(asTyped(count / 1000, locale), locale)).toBe(count / 1000);
  });
  fc.assert(property, { seed: 1 });
});

test("a total under a section's name is no lost holding", async () => {
  const { notes, leftOut } = await read(
    "Positions,Header,Symbol,Quantity,Value\nPositions,Data,KO,10,595\nPositions,Total,,,595\n",
  );
  expect([notes, leftOut]).toEqual([["Skipped 1 row of totals."], []]);
});
