/** Made-up holdings in the forms that brokers export. */
import { expect, test } from "vitest";
import { readHoldings } from "../../../../web/src/features/portfolio/read";
import { typedRate } from "../../../../web/src/features/portfolio/read/amounts";

const read = (text: BlobPart) => readHoldings(new File([text], "mine.csv"));

/** The file, what it holds, and what is named as left out. */
const FORMS: Record<string, [string, Record<string, number>, RegExp?]> = {
  "a bank's sweep, priced at a dollar": [
    `"Symbol","Security Description","Quantity","Price ($)","Value ($)"
"ABCXX","SOME BANK, NA RASP","2,500.00","1.00","2,500.00"
"990000001","BANK DEPOSIT PROGRAM","300.00","1.00","300.00"
"PENNY","CASHMERE MILLS","700","1.00","700.00"`,
    { "Cash (USD)": 2500, "Cash (no currency)": 300, PENNY: 700 },
  ],
  "money funds": [
    `Symbol,Description,Quantity,Price,Market Value,Security Type
SWVXX,VALUE ADVANTAGE INV,"1,200.5",$1.00,"$1,200.50",Cash and Money Market
SPAXX**,HELD IN MONEY MARKET,,,$99.50,Cash
MMKT,GOVERNMENT MONEY MARKET ETF,2,$100.20,$200.40,ETF`,
    { "Cash (USD)": 1300, MMKT: 2 },
  ],
  "a typed money fund": ["VMFXX 900\nKO 3", { "Cash (USD)": 900, KO: 3 }],
  "a bond among shares, above a summary": [
    `;
"Stück/Nom.";"Bezeichnung";"WKN";"Typ";"Währung";"Akt. Kurs";"Wert in EUR";
"12";"PROBE AG";"A1CCC3";"Aktie";"EUR";"25,00";"300,00";
"5.000";"PROBE AG ANL 31";"A1DDD4";"Anleihe";"USD";"97,00";"4.450,00";
"40";"RENTEN WELT";"A1EEE5";"Renten";"EUR";"10,00";"400,00";

"Depotwert";"EUR";"5.150,00";
"Veränderung";"EUR";"+150,00";`,
    { A1CCC3: 12, A1EEE5: 40 },
    /1 row of .*bonds.*: A1DDD4\.$/,
  ],
  "a bond that only its value shows": [
    "Symbol,Quantity,Price,Value\nKO,10,$60.00,$600.00\n912800AA1,3000,$99.10,$2973.00",
    { KO: 10 },
    /bonds.*912800AA1/,
  ],
  "units in nameless columns": [
    `Bezeichnung;ISIN;Kategorie;Stk./Nominale;;Einstandskurs;;Akt. Kurs;;Aktueller Wert;
PROBE AG;DE0000000019;Aktien;80,000;Stk.;4,500;EUR;5,000;EUR;400,00;EUR
PROBE ETF;IE0000000027;Fonds;2,125;Stk.;70,000;EUR;80,000;EUR;170,00;EUR
PROBE 28;DE0000000035;Sonstige;1000,000;EUR;99,000;%;98,000;%;980,00;EUR`,
    { DE0000000019: 80, IE0000000027: 2.125 },
    /bonds.*DE0000000035/,
  ],
  "a statement in German": [
    `Statement,Header,Feldname,Feldwert
Offene Positionen,Header,DataDiscriminator,Vermögenswertkategorie,Währung,Symbol,Menge,Multipl.,Schlusskurs,Wert
Offene Positionen,Data,Summary,Aktien,USD,KO,7,1,60,420
Offene Positionen,Data,Summary,Aktien- und Indexoptionen,USD,KO,1,100,2,200
Offene Positionen,Total,,Aktien,USD,,,,,620
Devisenpositionen,Header,Vermögenswertkategorie,Währung,Beschreibung,Menge,Schlusskurs
Devisenpositionen,Data,Devisen,EUR,USD,50,0.9
Transaktionen,Header,DataDiscriminator,Währung,Symbol,Menge,Erlös
Transaktionen,Data,Order,USD,KO,7,-400`,
    { KO: 7, "Cash (USD)": 50 },
    /options.*KO/,
  ],
  "a statement in Spanish": [
    `Posiciones abiertas,Header,DataDiscriminator,Divisa,Símbolo,Cantidad,Mult.,Valor
Posiciones abiertas,Data,Summary,USD,KO,7,1,420`,
    { KO: 7 },
  ],
  "Japanese sections, each under its totals": [
    `保有証券一覧
株式（特定預り）
銘柄コード,銘柄名称,保有株数,売却注文中,取得単価,現在値,取得金額,評価額,評価損益
"1301","試験水産",300,,900,1000,270000,300000,+30000
株式（NISA預り）合計
評価額合計,評価損益合計
50000,+2000
株式（NISA預り）
銘柄コード,銘柄名称,保有株数,売却注文中,取得単価,現在値,取得金額,評価額,評価損益
"1302","試験電機",100,,480,500,48000,50000,+2000
投資信託（金額/特定預り）
ファンド名,保有口数,売却注文中,取得単価,基準価額,取得金額,評価額
試験ファンド,50000口,,18000,20000,90000,100000`,
    { 1301: 300, 1302: 100 },
    /^Left out 1 row of funds.*試験ファンド\.$/,
  ],
  "Swedish, with values in kronor and no price": [
    `Kontonummer;Namn;Kortnamn;Volym;Marknadsvärde;GAV;Valuta;ISIN;Marknad;Typ
1111111;Prov A;PROV A;25;2500,00;90,00;SEK;SE0000000019;XSTO;STOCK
1111111;Coca-Cola;KO;4;2520,00;55,00;USD;US1912161007;XNYS;STOCK`,
    { "PROV A": 25, KO: 4 },
  ],
  "an undated purchase under its sum": [
    "Symbol,Last Price $,Quantity,Value $\nKO,60,15,900\n  --,60,5,300\n  03/02/2020,60,10,600\nXOM,100,2,200",
    { KO: 15, XOM: 2 },
  ],
  "a nameless row that is no part of the sum": ["Symbol,Quantity\nKO,15\n,5\nT,1", { KO: 15, T: 1 }, /1 row/],
  "Finnish, by its arithmetic": [
    "Osake;Tunnus;Määrä;Kurssi;Arvo\nKoe Oyj;KOE1V;150;3,42;513,00\nToinen Oyj;TOIV;20;41,05;821,00",
    { KOE1V: 150, TOIV: 20 },
  ],
  "Korean, where the quantity multiplies the cost too": [
    "종목코드,종목명,매입가,보유수량,현재가,매입금액,평가금액\n000010,시험전자,700,30,800,21000,24000\n000020,시험화학,90,400,110,36000,44000",
    { "000010": 30, "000020": 400 },
  ],
  "a decimal mark that only the value shows": [
    "Symbol;Quantity;Price;Value\nKO;1.250;60;75000",
    { KO: 1250 },
  ],
  "balances by currency": ["Currency,Amount\nEUR,500\nUSD,20.5", { "Cash (EUR)": 500, "Cash (USD)": 20.5 }],
  "balances by account": ["Account,Balance,Currency\nSavings,500,EUR\nDaily,25,EUR", { "Cash (EUR)": 525 }],
  "letters at full width": ["銘柄コード,数量\n１３０Ａ,１００", { "130A": 100 }],
  "an export that a spreadsheet has summed": [
    "symbol,quantity,priced_in\nTOTAL,2,\nKO,3,\nTotal,5,",
    { TOTAL: 2, KO: 3 },
  ],
  "typed cash alone": ["cash EUR 500\ncash USD 20", { "Cash (EUR)": 500, "Cash (USD)": 20 }],
  "cash alone, in cells": ["Cash,EUR,500", { "Cash (EUR)": 500 }],
};

test.each(Object.keys(FORMS))("holdings are read from %s", async (form) => {
  const [text, expected, named] = FORMS[form];
  const { holdings, leftOut } = await read(text);
  expect(Object.fromEntries(holdings.map(({ symbol, quantity }) => [symbol, quantity]))).toEqual(expected);
  expect(leftOut).toEqual(named ? [expect.stringMatching(named)] : []);
});

test.each([
  ["values have no quantities", "Name,Value,Currency\nCoca-Cola,5000,USD"],
  ["either factor may be the quantity", "A;B;C;D\nKO;20;60;1200\nXOM;3;100;300"],
  [
    "the rows may be trades",
    "Päivä;Osake;Määrä;Kurssi;Arvo\n2024-01-02;KO;20;60,50;1210\n2024-02-05;T;3;10,10;30,30",
  ],
])("the arithmetic decides nothing where %s", async (_, text) => {
  await expect(read(text)).rejects.toMatchObject({ question: { kind: "columns" } });
});

test("the value shows the unit of a broker's price", async () => {
  const { holdings } = await read(
    "Symbol,Quantity,Price,Value (£),ISIN\nVOD,1000,70.5,705,GB0000000017\nVUSA,10,60.2,602,",
  );
  expect(holdings).toMatchObject([
    { quote: { price: 70.5, unit: "GBp" }, isin: "GB0000000017" },
    { quote: { price: 60.2, unit: "GBP" } },
  ]);
});

test("a backup is named as one", async () => {
  await expect(read('{"tickercastBackup":2,"entries":[[]]}')).rejects.toThrow(/is a backup/);
});

test("a typed rate is read by its usual size, and asked about where there is none", () => {
  for (const locale of ["en-US", "de-DE"])
    for (const mark of ".,") {
      expect(typedRate(`1${mark}094`, "EUR", "USD", locale)).toBe(1.094);
      expect(typedRate(`1${mark}350`, "USD", "KRW", locale)).toBe(1350);
      expect(typedRate(`149${mark}850`, "USD", "JPY", locale)).toBe(149.85);
    }
  expect(() => typedRate("3,850", "USD", "COP")).toThrow(/3850.*3,8500/);
  expect(() => typedRate("150", "JPY", "USD")).toThrow(/way round/);
  for (const text of ["0", "-1", "1%", "one"]) expect(() => typedRate(text, "EUR", "USD")).toThrow(text);
});
