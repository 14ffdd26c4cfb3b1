"""Made-up bars, written in the forms of many vendors, must come back whole with no option."""
# ruff: noqa: E501, RUF001 (headers are quoted whole, in their own letters)

from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

ROLES = {"o": "open", "h": "high", "l": "low", "c": "close", "v": "volume"}


class Form(NamedTuple):
    """In `row`, fields are those of `fields_of`. A ~ before a field gives it a decimal comma."""

    head: str
    row: str
    holds: str = "ohlcv"
    encoding: str = "utf-8"
    newest_first: bool = False
    tail: str = ""
    joint: str = "\n"


def json_form(head, row, tail, holds="ohlcv"):
    return Form(
        head, row.replace("<", "{{").replace(">", "}}").replace("'", '"'), holds, tail=tail, joint=","
    )


ISO, BAR = "{d:%Y-%m-%d}", "{o},{h},{l},{c}"
FORMS = {
    "Kraken": Form("", "{unix}," + BAR + ",{v},{trades}"),
    "Kraken, with a mean price": Form("", "{unix}," + BAR + ",{vwap},{v},{trades}"),
    "Binance": Form("", "{unix}000," + BAR + ",{v},{end}999,{money},{trades},{part},{chg},0"),
    "Binance, with its header": Form(
        "open_time,open,high,low,close,volume,close_time,quote_volume,count,taker_buy_volume,ignore",
        "{unix}000," + BAR + ",{v},{end}999,{money},{trades},{part},0",
    ),
    "Coinbase": Form("", "{unix},{l},{h},{o},{c},{v}", newest_first=True),
    "Bitfinex": Form("", "{unix}000,{o},{c},{h},{l},{v}"),
    "Gate": Form("", "{unix},{money},{c},{h},{l},{o},{v},true"),
    "MetaTrader 5": Form("", "{d:%Y.%m.%d}," + BAR + ",{v},0", encoding="utf-16"),
    "MetaTrader 5, with spreads": Form("", "{d:%Y.%m.%d}\t00:00:00\t{o}\t{h}\t{l}\t{c}\t{v}\t0\t12"),
    "NinjaTrader": Form("", "{d:%Y%m%d};{o};{h};{l};{c};{v}"),
    "Finam": Form("", "DEMO;D;{d:%y%m%d};000000;{o};{h};{l};{c};{v}"),
    "MetaStock": Form("", "DEMO,{d:%Y%m%d}," + BAR + ",{v}"),
    "ABC Bourse": Form("", "FR0000120271;{d:%d/%m/%y};~{o};~{h};~{l};~{c};{v}"),
    "Yahoo, with no header": Form("", f"{ISO},{BAR},{{c}},{{v}}"),
    "FactSet": Form(
        "Date,Price,CVol,Change,% Change,Total Return (Gross),Open,High,Low,NTM P/E",
        '{d:%m/%d/%y},{c},"{v:,}",{chg},{pct},{vwap},{o},{h},{l},21.5',
    ),
    "Compustat": Form(
        "gvkey,iid,datadate,tic,cshtrd,prccd,prchd,prcld,prcod",
        "001690,01,{d:%Y%m%d},DEMO,{v},{c},{h},{l},{o}",
    ),
    "LSEG's codes": Form(
        "Date,TRDPRC_1,HIGH_1,LOW_1,ACVOL_UNS,OPEN_PRC,TRNOVR_UNS", ISO + ",{c},{h},{l},{v},{o},{money}"
    ),
    "Wind's codes": Form(
        "S_INFO_WINDCODE,TRADE_DT,S_DQ_PRECLOSE,S_DQ_OPEN,S_DQ_HIGH,S_DQ_LOW,S_DQ_CLOSE,S_DQ_VOLUME,S_DQ_AMOUNT",
        "600000.SH,{d:%Y%m%d},{prev}," + BAR + ",{v},{money}",
    ),
    "NSE's codes": Form(
        "CH_SYMBOL,CH_TIMESTAMP,CH_TRADE_HIGH_PRICE,CH_TRADE_LOW_PRICE,CH_OPENING_PRICE,CH_CLOSING_PRICE,"
        "CH_PREVIOUS_CLS_PRICE,CH_TOT_TRADED_QTY,CH_TOT_TRADED_VAL,CH_52WEEK_HIGH_PRICE,VWAP",
        "DEMO," + ISO + ",{h},{l},{o},{c},{prev},{v},{money},999,{vwap}",
    ),
    "Tehran": Form(
        "تاریخ,اولین,بیشترین,کمترین,پایانی,ارزش,حجم,دیروز", "{persian},{o},{h},{l},{c},{money},{v},{prev}"
    ),
    "Nasdaq Nordic": Form(
        "sep=;\nDatum;Köp;Sälj;Öppningskurs;Högsta kurs;Lägsta kurs;Stängningskurs;Genomsnitt;Total volym;Omsättning;Avslut",
        ISO + ";~{bid};~{ask};~{o};~{h};~{l};~{c};~{vwap};{v};{money};{trades};",
        encoding="cp1252",
        newest_first=True,
    ),
    "Finnish": Form(
        "Pvm;Avaus;Ylin;Alin;Päätös;Vaihto kpl", "{d.day}.{d.month}.{d.year};~{o};~{h};~{l};~{c};{v}"
    ),
    "Danish Sheets": Form("Dato;Åbn;Høj;Lav;Luk;Omsætning", "{d:%d.%m.%Y} 16.00.00;~{o};~{h};~{l};~{c};{v}"),
    "Czech": Form(
        "Datum;Závěr;Otevření;Nejvyšší;Nejnižší;Kusy",
        "{d.day}. {d.month}. {d.year};~{c};~{o};~{h};~{l};{v}",
        encoding="cp1250",
    ),
    "Hungarian": Form(
        "Név;Dátum;Utolsó ár;Forgalom (db);Nyitó ár;Minimum ár;Maximum ár",
        "DEMO;{d:%Y.%m.%d}.;~{c};{v};~{o};~{l};~{h}",
    ),
    "Turkish": Form(
        "Tarih;Şimdi;Açılış;Yüksek;Düşük;Hac.;Fark %",
        "{d:%d.%m.%Y};~{c};~{o};~{h};~{l};{v};~{pct}%",
        encoding="cp1254",
        newest_first=True,
    ),
    "Greek": Form(
        "Ημερομηνία;Κλείσιμο;Μεταβολή;Άνοιγμα;Υψηλό;Χαμηλό;Όγκος;Τζίρος",
        "{d:%d/%m/%Y};~{c};~{pct};~{o};~{h};~{l};{v};{money}",
        encoding="cp1253",
    ),
    "Hebrew": Form(
        "תאריך,שער נעילה,שינוי,שער פתיחה,שער בסיס,שער גבוה,שער נמוך,מחזור",
        "{d:%d/%m/%Y},{c},{pct},{o},{prev},{h},{l},{v}",
        encoding="cp1255",
    ),
    "Indonesian": Form(
        '"Tanggal","Terakhir","Pembukaan","Tertinggi","Terendah","Vol.","Perubahan%"',
        '"{d:%d/%m/%Y}","~{c}","~{o}","~{h}","~{l}","{v}","~{pct}%"',
        newest_first=True,
    ),
    "Arabic": Form(
        "التاريخ,اخر سعر,سعر الفتح,عالي,منخفض,الحجم", "{d:%d/%m/%Y},{c},{o},{h},{l},{v}", encoding="cp1256"
    ),
    "Thai": Form(
        "วันที่,ราคาเปิด,ราคาสูงสุด,ราคาต่ำสุด,ราคาเฉลี่ย,ราคาปิด,ปริมาณ (หุ้น)",
        "{d:%d/%m}/{buddhist},{o},{h},{l},{vwap},{c},{v}",
        encoding="cp874",
    ),
    "Taiwan": Form(
        '"113年 0000 各日成交資訊"\n"日期","成交股數","成交金額","開盤價","最高價","最低價","收盤價","漲跌價差","成交筆數",',
        '"{taiwan}/{d:%m/%d}","{v:,}","{money:,}","{o}","{h}","{l}","{c}","{chg:+}","{trades}",',
        encoding="big5",
        tail='\n"說明:"\n"符號說明:+/-/X表示漲/跌/不比價"',
    ),
    "Japan": Form(
        "日付,始値,高値,安値,終値,売買高",
        "令和{reiwa}年{d.month}月{d.day}日," + BAR + ",{v}",
        encoding="cp932",
    ),
    "Korea": Form(
        "날짜,종가,전일비,시가,고가,저가,거래량",
        "{d:%Y년 %m월 %d일},{c},{chg},{o},{h},{l},{v}",
        encoding="cp949",
    ),
    "Korean Sheets": Form("Date,Close", "{d.year}. {d.month}. {d.day} 오후 3:30:00,{c}", "c"),
    "Tongdaxin": Form(
        "600000 示例 日线 前复权\n      日期\t    开盘\t    最高\t    最低\t    收盘\t    成交量\t    成交额",
        "{d:%Y/%m/%d}\t{o}\t{h}\t{l}\t{c}\t{v}\t{money}",
        encoding="gbk",
        tail="\n数据来源:示例",
    ),
    "garbled Chinese": Form(
        "ÈÕÆÚ,¿ªÅÌ,ÊÕÅÌ,×î¸ß,×îµÍ,³É½»Á¿,³É½»¶î,Õñ·ù", ISO + ",{o},{c},{h},{l},{v},{money},{swing}"
    ),
    "high, low and close": Form("Dag,Hoogste,Laagste,Afsluiting", ISO + ",{h},{l},{c}", "hlc"),
    "a fund, with its change": Form(
        "Nr,Fonds,Per,Rücknahme,Veränderung", "{n},Beispiel,{d:%d.%m.%Y},{c},{chg}", "c"
    ),
    "a fund, with its code": Form("Scheme,Units date,Unit value", "120503,{d:%d-%b-%Y},{c}", "c"),
    "Etherscan": Form(
        '"Date(UTC)","UnixTimeStamp","Value"', '"{d.month}/{d.day}/{d.year}","{unix}","{c}"', "c"
    ),
    "roubles": Form("Дата;Стоимость пая", "{d:%d.%m.%Y};~{c} руб.", "c", "cp1251"),
    "Dukascopy": Form("Gmt time,Open,High,Low,Close,Volume", "{d:%d.%m.%Y} 00:00:00.000," + BAR + ",{v}"),
    "Tokyo's midnight in UTC": Form(
        "datetime,open,high,low,close,volume", "{eve:%Y-%m-%d} 15:00:00," + BAR + ",{v}"
    ),
    "Ariva": Form(
        "Datum;Erster;Hoch;Tief;Schlusskurs;Stuecke;Volumen", ISO + ";~{o};~{h};~{l};~{c};{v};{money}"
    ),
    "the ECB's data portal": Form(
        "KEY,FREQ,CURRENCY,TIME_PERIOD,OBS_VALUE,OBS_STATUS,DECIMALS,UNIT_MULT",
        "EXR.D.USD,D,USD," + ISO + ",{c},A,4,0",
        "c",
    ),
    "the Bundesbank": Form(
        '"";BBEX3.D.USD;BBEX3.D.USD_FLAGS\n"";Euro-Referenzkurs;\nDezimalstellen;4;\nEinheit;USD;\nStand vom;01.07.2024 15:58:00 Uhr;',
        ISO + ";~{c};",
        "c",
    ),
    "the Federal Reserve": Form(
        '"Series Description","Yen"\n"Unit:","Currency"\n"Multiplier:","1"\n"Time Period","RXI_N.B.JA"',
        ISO + ",{c}",
        "c",
    ),
    "the Bank of Canada": Form(
        '"TERMS"\n"see the site"\n\n"SERIES"\n"id","label","description"\n"FXUSDCAD","USD/CAD","daily"\n\n"OBSERVATIONS"\n"date","FXUSDCAD"',
        '"' + ISO + '","{c}"',
        "c",
    ),
    "the Bank of Russia": Form(
        "nominal;data;curs;cdx", "1;{d:%d.%m.%Y};~{c};Доллар США", "c", newest_first=True
    ),
    "days run together": Form("", "{d:%d%m%Y};~{c}", "c"),
    "an index's total return": Form(
        "Index Level : Net\nCurrency : USD\n\nDate,WORLD Net Return",
        '"{d:%b %d, %Y}",{c}',
        "c",
        tail="\n\nCopyright 2024",
    ),
    "Coin Metrics": Form(
        "time,AdrActCnt,CapMrktCurUSD,PriceUSD,TxCnt", ISO + ",{trades},{money},{c},{part}", "c"
    ),
    "CoinMarketCap": Form(
        "timeOpen;timeClose;timeHigh;timeLow;name;open;high;low;close;volume;marketCap;timestamp",
        ";".join(['"' + ISO + 'T00:00:00.000Z"'] * 4)
        + ';"2781";{o};{h};{l};{c};{v};{money};"'
        + ISO
        + 'T23:59:59.999Z"',
        newest_first=True,
    ),
    "CoinDesk": Form(
        "Currency,Date,Closing Price (USD),24h Open (USD),24h High (USD),24h Low (USD)",
        "BTC," + ISO + ",{c},{o},{h},{l}",
        "ohlc",
    ),
    "NSE's indices": Form(
        "Index Name,Index Date,Open Index Value,High Index Value,Low Index Value,Closing Index Value,Points Change,Volume,Turnover (Rs. Cr.),P/E",
        "Nifty 50,{d:%d-%m-%Y}," + BAR + ",{chg},{v},{money},21.5",
    ),
    "Bossa": Form(
        "<TICKER>,<DTYYYYMMDD>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>", "DEMO,{d:%Y%m%d}," + BAR + ",{v}"
    ),
    "Lean": Form("", "{d:%Y%m%d} 00:00," + BAR + ",{v}"),
    "Istanbul": Form(
        "Tarih;Kapanış(TL);Min(TL);Max(TL);AOF(TL);Sermaye(mn TL);USDTRY",
        "{d:%d-%m-%Y};~{c};~{l};~{h};~{vwap};1380;32,1",
        "hlc",
    ),
    "Cafef": Form(
        "Ngay,GiaDieuChinh,GiaDongCua,ThayDoi,KhoiLuongKhopLenh,GiaTriKhopLenh,GiaMoCua,GiaCaoNhat,GiaThapNhat",
        "{d:%d/%m/%Y},{c},{c},{chg}({pct} %),{v},{money},{o},{h},{l}",
        newest_first=True,
    ),
    "Jakarta": Form(
        "date,previous,open_price,first_trade,high,low,close,change,volume,value,frequency,offer,bid",
        ISO + "T00:00:00,{prev},{o},{o},{h},{l},{c},{chg},{v},{money},{trades},{ask},{bid}",
    ),
    "Korea's codes": Form(
        "basDt,srtnCd,itmsNm,clpr,vs,fltRt,mkp,hipr,lopr,trqu,trPrc",
        "{d:%Y%m%d},005930,예시,{c},{chg},{pct},{o},{h},{l},{v},{money}",
        newest_first=True,
    ),
    "Euronext": Form(
        '"Historical Data"\n"From 2024-03-21 to 2024-06-12"\nFR0000120271\nDate;Open;High;Low;Last;Close;"Number of Shares";"Number of Trades";Turnover;vwap',
        "{d:%d/%m/%Y};{o};{h};{l};{bid};{c};{v};{trades};{money};{vwap}",
    ),
    "Spanish funds": Form(
        "Fecha;Valor liquidativo;Patrimonio (miles);Variación",
        "{d:%d/%m/%Y};~{c};{money};~{pct}%",
        "c",
        "cp1252",
    ),
    "Japanese funds": Form(
        "ファンド名\n基準日,基準価額(円),基準価額（分配金再投資）(円),分配金（税引前）(円),純資産総額（億円）",
        "{d:%Y/%m/%d},{c},{ask},,{vwap}",
        "c",
        "cp932",
    ),
    "a web page named .xls": Form(
        "<html><body><table><tr><td colspan=6>Prices</td></tr><tr><th>Date<th>Open<th>High<th>Low<th>Close<th>Volume</tr>",
        "<tr><td>{d:%d/%m/%Y}</td><td>{o}</td><td>{h}</td><td>{l}</td><td><b>{c}</b></td><td>{v:,}</td></tr>",
        tail="</table></body></html>",
    ),
    "Excel's XML": Form(
        '<?xml version="1.0"?>\n<ss:Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">'
        '<ss:Worksheet ss:Name="Historical"><ss:Table><ss:Row><ss:Cell><ss:Data ss:Type="String">As Of</ss:Data></ss:Cell>'
        '<ss:Cell ss:Index="3"><ss:Data ss:Type="String">NAV per Share</ss:Data></ss:Cell></ss:Row>',
        '<ss:Row><ss:Cell><ss:Data ss:Type="String">{d:%b %d, %Y}</ss:Data></ss:Cell><ss:Cell/>'
        '<ss:Cell><ss:Data ss:Type="Number">{c}</ss:Data></ss:Cell></ss:Row>',
        "c",
        tail="</ss:Table></ss:Worksheet></ss:Workbook>",
    ),
    "Alpha Vantage": json_form(
        '{"Meta Data": {"2. Symbol": "DEMO"}, "Time Series (Daily)": {',
        f"'{ISO}': <'1. open': '{{o}}', '2. high': '{{h}}', '3. low': '{{l}}', '4. close': '{{c}}', '5. volume': '{{v}}'>",
        "}}",
    ),
    "Polygon": json_form(
        '{"ticker": "DEMO", "results": [',
        "<'v':{v},'vw':{vwap},'o':{o},'c':{c},'h':{h},'l':{l},'t':{unix}000,'n':{trades}>",
        "]}",
    ),
    "Oanda": json_form(
        '{"candles": [',
        "<'complete':true,'volume':{v},'time':'"
        + ISO
        + "T00:00:00.000000000Z','mid':<'o':'{o}','h':'{h}','l':'{l}','c':'{c}'>>",
        "]}",
    ),
    "Kraken's JSON": json_form(
        '{"error": [], "result": {"DEMOUSD": [',
        "[{unix},'{o}','{h}','{l}','{c}','{vwap}','{v}',{trades}]",
        '], "last": 1}}',
    ),
    "Nasdaq Data Link": json_form(
        '{"dataset": {"column_names": ["Date", "Last", "Volume"], "data": [',
        "['" + ISO + "',{c},{v}]",
        "]}}",
        "cv",
    ),
    "Eastmoney": json_form(
        '{"data": {"code": "600000", "klines": [',
        "'" + ISO + ",{o},{c},{h},{l},{v},{money},{swing},{pct}'",
        "]}}",
    ),
    "Frankfurter": json_form('{"base": "EUR", "rates": {', "'" + ISO + "': <'USD': {c}>", "}}", "c"),
    "closes by date": json_form("{", "'" + ISO + "': {c}", "}", "c"),
    "a record on each line": Form("", '{{"day": "' + ISO + '", "close": {c}, "note": NaN}}', "c"),
}


def made_up_days(seed, count=60):
    """Each day's bar is the range of a walk within it, after a smaller step overnight."""
    draw = np.random.default_rng(seed)
    walk = 80 * np.exp(draw.normal(0, 0.003, (count, 30)).cumsum().reshape(count, 30))
    day = walk[:, 3:].round(2)
    bars = {"o": day[:, 0], "h": day.max(axis=1), "l": day.min(axis=1), "c": day[:, -1]}
    bars |= {"vwap": day.mean(axis=1).round(2), "v": draw.lognormal(13, 0.4, count).astype(int)}
    bars |= {"trades": draw.integers(900, 4000, count), "prev": np.append(80, day[:-1, -1])}
    return pd.DataFrame(bars, pd.bdate_range("2024-03-21", periods=count))


def fields_of(days):
    for number, (date, bar) in enumerate(days.astype(object).iterrows(), 1):
        change, in_year = (
            bar.c - bar.prev,
            (date - pd.Timestamp("2024-03-20")).days,
        )  # Persian 1403 began then
        yield bar.to_dict() | {
            "n": number,
            "d": date,
            "eve": date - timedelta(1),
            "unix": int(date.timestamp()),
            "end": int(date.timestamp()) + 86399,
            "buddhist": date.year + 543,
            "taiwan": date.year - 1911,
            "reiwa": date.year - 2018,
            "persian": f"1403/{in_year // 31 + 1:02}/{in_year % 31 + 1:02}",
            "chg": round(change, 2),
            "pct": round(100 * change / bar.prev, 2),
            "swing": round(100 * (bar.h - bar.l) / bar.prev, 2),
            "money": round(bar.v * bar.vwap),
            "part": bar.v // 2 + bar.trades,
            "bid": round(bar.c - 0.02, 2),
            "ask": round(bar.c + 0.02, 2),
        }


def written(form, days):
    def row_of(fields):
        commas = {f"comma_{name}": str(value).replace(".", ",") for name, value in fields.items()}
        return form.row.replace("~{", "{comma_").format(**fields, **commas)

    rows = [row_of(fields) for fields in fields_of(days)][:: -1 if form.newest_first else 1]
    return f"{form.head}\n{form.joint.join(rows)}{form.tail}\n".lstrip("\n").encode(form.encoding)


@pytest.fixture(scope="module")
def outcomes(agreed, tmp_path_factory):
    paths = [tmp_path_factory.mktemp("forms") / "demo.csv" for _ in FORMS]
    for seed, (path, form) in enumerate(zip(paths, FORMS.values(), strict=True)):
        path.write_bytes(written(form, made_up_days(seed)))
    return dict(zip(FORMS, agreed([(path, {}) for path in paths]), strict=True))


@pytest.mark.parametrize(("seed", "name"), list(enumerate(FORMS)))
def test_a_vendors_form_gives_its_bars_in_both_languages(seed, name, outcomes):
    days, found = made_up_days(seed), outcomes[name]
    assert found.get("date") == list(days.index.strftime("%Y-%m-%d")), found.get("error")
    for letter, role in ROLES.items():
        expected = list(days[letter]) if letter in FORMS[name].holds else [None] * len(days)
        assert found[role] == expected, found["messages"]
