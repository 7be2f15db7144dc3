//! Price files as their publishers write them.

use super::*;

const CLOSES: [&str; 2] = ["X 2020-01-02 3257.85", "X 2020-01-13 3288.13"];

#[track_caller]
fn prices(file: impl AsRef<[u8]>) -> Vec<String> {
    let desk = Desk::new();
    desk.import(file, "--set subject=X");
    exported(&desk, "prices", "subject at price")
}

#[test]
fn a_publishers_file_needs_only_a_subject() {
    let files = [
        // Yahoo, and yfinance's two forms.
        "Date,Open,High,Low,Close,Adj Close,Volume\n2020-01-02,1,2,1,9,3257.85,5\n2020-01-03,null,null,null,null,null,null\n2020-01-13,1,2,1,9,3288.13,5\n",
        "Price,Close,High,Low\nTicker,A,A,A\nDate,,,\n2020-01-02,3257.85,2,1\n2020-01-13,3288.13,2,1\n",
        "Date,Open,High,Low,Close\n2020-01-02 00:00:00-05:00,1,2,1,3257.85\n2020-01-13 00:00:00-05:00,1,2,1,3288.13\n",
        // Nasdaq.
        "Date,Close/Last,Volume,Open,High,Low\n01/13/2020,\"$3,288.13\",5,$1,$2,$1\n01/02/2020,$3257.85,5,$1,$2,$1\n",
        // Stooq.
        "Data,Otwarcie,Najwyzszy,Najnizszy,Zamkniecie\n2020-01-02,1,2,1,3257.85\n2020-01-13,1,2,1,3288.13\n",
        "<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>\nA.US,D,20200102,000000,3257.85\nA.US,D,20200113,000000,3288.13\n",
        // FRED.
        "observation_date,SP500\n2020-01-01,\n2020-01-02,3257.85\n2020-01-13,3288.13\n",
        "DATE,SP500\n2020-01-01,.\n2020-01-02,3257.85\n2020-01-13,3288.13\n",
        // investing.com.
        "\u{feff}\"Date\",\"Price\",\"Open\",\"High\",\"Low\",\"Vol.\",\"Change %\"\n\"01/13/2020\",\"3,288.13\",\"1\",\"2\",\"1\",\"\",\"0.70%\"\n\"01/02/2020\",\"3,257.85\",\"1\",\"2\",\"1\",\"1.2M\",\"-0.84%\"\n",
    ];
    for file in files {
        assert_eq!(prices(file), CLOSES, "{file}");
    }
}

#[test]
fn prices_under_other_headings_are_never_taken_for_forecasts() {
    let yahoos_page = "Date\tOpen\tHigh\tLow\tClose*\tAdj Close**\nJan 13, 2020\t1\t2\t1\t9\t3,288.13\nJan 2, 2020\t1\t2\t1\t9\t3,257.85\n";
    let german =
        "Datum,Zuletzt,Hoch,Tief,+/- %\n13.01.2020,\"3.288,13\",2,1,\"0,70%\"\n02.01.2020,\"3.257,85\",2,1,\"0,84%\"\n";
    for file in [yahoos_page, german] {
        assert_eq!(prices(file), CLOSES, "{file}");
    }
    let unknown = "Date,Open,High,Low,Settle\n2020-01-02,3250,3260,3240,3257.85\n";
    mentions(&Desk::new().import_refusal(unknown, "--set subject=X"), &["--map price=COLUMN"]);
}

#[test]
fn a_data_frames_sessions_are_days() {
    assert_eq!(prices(r#"[{"date":1577923200000,"close":3257.85},{"date":1578873600000,"close":3288.13}]"#), CLOSES);
    assert_eq!(prices(sample("sessions.parquet")), CLOSES);
}

#[test]
fn any_column_can_show_which_mark_is_for_decimals() {
    assert_eq!(prices("date\tclose\topen\n2020-01-02\t1,234\t1,2\n"), ["X 2020-01-02 1.234"]);
    assert_eq!(prices("date\tclose\topen\n2020-01-02\t1,234\t1,230.5\n"), ["X 2020-01-02 1234"]);
    mentions(&warnings("date;close\n2020-01-02;1.234\n2020-01-03;987\n", "--set subject=X"), &["1.234", "thousands"]);
}

#[test]
fn freds_older_download_needs_only_a_subject() {
    let desk = Desk::new();
    desk.import("DATE,VALUE\n2020-01-02,3257.85\n2020-01-03,.\n", "--set subject=SPX");
    assert_eq!(exported(&desk, "prices", "subject at price"), ["SPX 2020-01-02 3257.85"]);
}
