use super::*;

#[test]
fn any_column_takes_a_comparison_a_range_or_is_not() {
    let desk = Desk::with(&firms());
    let cases = [
        ("mcap>50", 150),
        ("mcap>=50 --where mcap<60", 10),
        ("mcap=50␣to␣under␣60", 10),
        ("sector!=tech", 100),
        ("probability>0.5", 100),
        ("probability=0.3", 100),
        ("verdict=right --where mcap<=110", 10),
        ("made_at>=2020-07-01", 19),
    ];
    for (test, expected) in cases {
        assert_eq!(rows(&desk, &format!("--where {test}")), expected, "{test}");
    }
    assert_eq!(counts(desk.show("direction --where probability>0.5 --where mcap>100").overall("accuracy")), (50, 50));
}

#[test]
fn a_comparison_that_could_drop_rows_unseen_is_refused() {
    let desk = Desk::with("question,probability,outcome,mcap,size\na,0.6,1,950,5\nb,0.6,1,1.2bn,50\n");
    mentions(&desk.refusal("show forecasts --where mcap>900"), &["1.2bn", "not a plain number"]);
    mentions(&desk.refusal("show forecasts --where size>1,000"), &["size holds numbers", "1,000"]);
    mentions(&desk.refusal("show forecasts --where probability>70%"), &["probability holds numbers"]);
}

#[test]
fn no_figure_is_picked_by_what_happened() {
    let desk = Desk::with(&firms());
    for asked in
        ["show direction --where verdict=right", "show calibration --by outcome", "explore --rows each.verdict"]
    {
        mentions(&desk.refusal(asked), &["tells what happened"]);
    }
}

#[test]
fn dates_count_back_from_today_and_are_of_the_day_due_or_made() {
    let ago = |days: u64| chrono::Utc::now().date_naive() - chrono::Days::new(days);
    let lines = [(40, 20), (20, 3), (3, 2)].map(|(made, due)| format!("q{made},{},{},0.7,1", ago(made), ago(due)));
    let desk = Desk::with(&table("question,made_at,due_at,probability,outcome", lines));
    let found =
        ["--from 7d", "--from 7d --date made", "--to 1m", "--to 1m --date made"].map(|flags| rows(&desk, flags));
    assert_eq!(found, [2, 1, 0, 1]);
    mentions(&desk.refusal("show forecasts --from lately"), &["not a date", "7d"]);
}

#[test]
fn a_numeric_breakdown_is_binned_and_each_bin_opens_its_rows() {
    let desk = Desk::with(&firms());
    let figures = desk.show("direction --by mcap");
    let bins = [
        ("under 40", (0, 39)),
        ("40 to under 80", (0, 40)),
        ("80 to under 120", (19, 40)),
        ("120 to under 160", (40, 40)),
        ("160 or more", (41, 41)),
    ];
    for (bin, expected) in bins {
        assert_eq!(counts(figures.slice("accuracy", "mcap", bin)), expected, "{bin}");
        assert_eq!(rows(&desk, &format!("--where mcap={}", bin.replace(' ', "␣"))), expected.1);
    }
    assert_eq!(counts(desk.show("direction --by each.mcap").slice("accuracy", "each.mcap", "150.0")), (1, 1));
}
