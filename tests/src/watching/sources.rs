use super::*;

const HEADER: &str = "id,belief,came\n";

/// A kept folder, whose columns need their roles.
fn kept() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("in")).unwrap();
    desk.write("in/1.csv", format!("{HEADER}a,0.8,1\n"));
    desk.text("import in --keep --map question=id --map probability=belief --map outcome=came --set system=mine");
    desk
}

fn scored(desk: &Desk) -> u64 {
    desk.show("calibration").of("mine").overall("brier")["n"].as_u64().unwrap()
}

#[test]
fn refresh_reads_what_is_new_with_the_roles_that_were_kept_from_any_folder() {
    let desk = kept();
    assert!(list(&desk.json("refresh")["batches"]).is_empty());
    desk.write("in/1.csv", format!("{HEADER}a,0.8,1\nb,0.3,0\n"));
    desk.write("in/2.csv", format!("{HEADER}c,0.6,1\n"));
    assert!(desk.command("refresh").current_dir("/").output().unwrap().status.success());
    assert_eq!(scored(&desk), 3);

    let source = &desk.json("sources")["sources"][0];
    assert_eq!(source["files"], 2);
    desk.text(&format!("sources --forget {}", text(&source["id"])));
    desk.write("in/3.csv", format!("{HEADER}d,0.6,1\n"));
    desk.text("refresh");
    assert_eq!(scored(&desk), 3);
}

#[test]
fn a_half_written_file_a_changed_shape_and_a_conflict_store_nothing_and_show_in_overview() {
    let desk = kept();
    let faults = [
        (format!("{HEADER}b,0.3,0\nc,0.6"), "half written"),
        ("id,belief,came,extra\nb,0.3,0,x\n".to_owned(), "has other columns"),
        (format!("{HEADER}b,0.3,0\na,0.1,1\n"), "the store has"),
    ];
    for (file, cause) in faults {
        desk.write("in/2.csv", file);
        mentions(&String::from_utf8_lossy(&desk.exits(2, "refresh").stdout), &["2.csv", cause]);
        let [alert] = &alerts(&desk)[..] else { panic!("one alert") };
        assert_eq!((text(&alert["kind"]), scored(&desk)), ("source_fault", 1));
    }
    // One bad file holds up no other.
    desk.write("in/3.csv", format!("{HEADER}z,0.3,0\n"));
    desk.exits(2, "refresh");
    assert_eq!(scored(&desk), 2);
    desk.write("in/2.csv", format!("{HEADER}b,0.3,0\n"));
    desk.text("refresh");
    assert_eq!((alerts(&desk).len(), scored(&desk)), (0, 3));
}

#[test]
fn a_pattern_keeps_only_what_it_matches() {
    let desk = Desk::new();
    let file = |question: &str| format!("system,question,probability,outcome\nmine,{question},0.8,1\n");
    desk.write("day-1.csv", file("a"));
    desk.text("import day-*.csv --keep");
    desk.write("day-2.csv", file("b"));
    desk.write("other.csv", file("c"));
    desk.text("refresh");
    assert_eq!(scored(&desk), 2);
    mentions(&desk.refusal("import none-*.csv"), &["none-*.csv"]);
}

#[test]
fn no_store_from_elsewhere_makes_it_read_a_path() {
    let desk = kept();
    desk.text("backup --out copy.backsight");
    assert!(list(&desk.json("--store copy.backsight sources")["sources"]).is_empty());
    let other_user = desk.command("sources").env("XDG_DATA_HOME", desk.path("theirs")).output().unwrap();
    mentions(&String::from_utf8_lossy(&other_user.stdout), &["No source is kept"]);
}

#[test]
fn an_import_that_was_taken_back_is_not_read_again() {
    let desk = kept();
    desk.write("in/2.csv", format!("{HEADER}b,0.3,0\n"));
    let batch = text(&desk.json("refresh")["batches"][0]).to_owned();
    desk.text(&format!("retract {batch} --reason mistaken"));
    desk.text("refresh");
    assert_eq!(scored(&desk), 1);
}
