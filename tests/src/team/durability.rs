//! Killed imports, writers at once and a full disk.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::window::driver::{Window, id};

const KILLS: usize = 200;
const ROWS: usize = 16;
const SIGKILL: i32 = 9;

fn imports_killed_at_random_moments_leave_all_or_nothing(seat: &Seat) {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let (mut finished, mut killed, mut duration) = (Vec::new(), Vec::new(), Duration::ZERO);
    seat.import(calls("first", 0..ROWS), "");
    finished.push("first".to_owned());
    while killed.len() < KILLS {
        let attempt = finished.len() + killed.len();
        let system = format!("s{attempt}");
        seat.desk.write("in.csv", calls(&system, 0..ROWS));
        let mut import = seat.command("import in.csv").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let started = Instant::now();
        // An import slows as the store grows, so some are left to finish, and timed.
        let is_timed = attempt % 20 == 1;
        if !is_timed {
            std::thread::sleep(duration.mul_f64(random.random_range(0.0..1.0)));
            import.kill().unwrap();
        }
        let output = import.wait_with_output().unwrap();
        if is_timed {
            duration = started.elapsed();
        }
        if output.status.signal() == Some(SIGKILL) {
            killed.push(system);
        } else {
            assert!(output.status.success(), "{}", printed(&output));
            finished.push(system);
        }
    }
    // It waits for the lock, and so for a commit that the last one had already sent.
    seat.import(calls("last", 0..ROWS), "");
    finished.push("last".to_owned());

    // Nothing is ever taken out, so whatever any of them left is still there.
    seat.text("verify");
    let figures = seat.show("direction");
    let is_stored = |system: &String| {
        let own = figures.of(system);
        if !own.all().is_empty() {
            assert_eq!(counts(own.overall("accuracy")), (ROWS as u64, ROWS as u64), "{system}");
        }
        !own.all().is_empty()
    };
    assert!(finished.iter().all(is_stored));
    let (whole, absent): (Vec<String>, Vec<String>) = killed.into_iter().partition(is_stored);
    assert_eq!(seat.batches().len(), finished.len() + whole.len());
    let again = seat.import(calls(absent.last().expect("some were cut short"), 0..ROWS), "");
    assert_eq!((&again["added"], &again["outcomes_added"]), (&json!(ROWS), &json!(ROWS)));
}

fn eight_writers_with_the_window_open_lose_nothing_and_fork_no_chain(seat: &Seat) {
    seat.import(calls("s", 0..16), "");
    let checkpoint = seat.checkpoint();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let window = Window::open_on(&seat.desk, &seat.store).await;
        window.go("forecasts").await;
        window.sees(&id("rows-total"), &["16 rows"]).await;
        // Every file has rows of every client, and shares half of them with another writer's.
        let write = |writer: usize| {
            let import = |round: usize| {
                let (first, name) = (16 + (round * 8 + writer) * 16, format!("{writer}.csv"));
                seat.desk.write(&name, calls("s", first..first + 32));
                seat.json(&format!("import {name}"))["added"].as_u64().unwrap()
            };
            (0..3).map(import).sum::<u64>()
        };
        let added: u64 = std::thread::scope(|scope| {
            let writers: Vec<_> = (0..8).map(|writer| scope.spawn(move || write(writer))).collect();
            writers.into_iter().map(|writer| writer.join().unwrap()).sum()
        });
        assert_eq!(added, 400);
        window.sees(&id("rows-total"), &["416 rows"]).await;
    });
    assert_eq!(seat.graded(), 416);
    seat.text(&format!("verify --checkpoint {checkpoint}"));
}

on_both!(
    imports_killed_at_random_moments_leave_all_or_nothing,
    eight_writers_with_the_window_open_lose_nothing_and_fork_no_chain
);

/// Imports `in.csv` where no file can grow past a size.
fn import_within(seat: &Seat, kibibytes: u64) -> Output {
    let script = format!("trap '' XFSZ; ulimit -f {kibibytes}; exec \"$0\" import in.csv");
    let mut command = Command::new("bash");
    command.args(["-c", &script]).arg(binary("backsight"));
    command.current_dir(seat.desk.0.path()).env("BACKSIGHT_STORE", &seat.store).output().unwrap()
}

#[test]
fn a_full_disk_loses_nothing_of_a_file() {
    let seat = Seat::file();
    seat.import(calls("s", 0..4000), "");
    let (checkpoint, size) = (seat.checkpoint(), seat.desk.store().metadata().unwrap().len() / 1024);
    seat.desk.write("in.csv", calls("s", 4000..8000));
    for room in [0, 16, 64, size / 2] {
        let output = import_within(&seat, room);
        assert_eq!(output.status.code(), Some(2), "{room}: {}", printed(&output));
        mentions(&printed(&output), &["disk is full", "stored before is safe"]);
        assert_eq!(seat.json(&format!("verify --checkpoint {checkpoint}"))["newer"], 0);
    }
    // Room for the batch in the journal, and not for moving it into the file.
    let output = import_within(&seat, size * 3 / 2);
    assert_eq!(seat.graded(), if output.status.success() { 8000 } else { 4000 }, "{}", printed(&output));
    seat.text("import in.csv");
    assert_eq!(seat.graded(), 8000);
    seat.text(&format!("verify --checkpoint {checkpoint}"));
}

#[test]
fn a_full_disk_loses_nothing_of_a_team_store() {
    let owner = Seat::team();
    let server = owner.server();
    owner.import(calls("s", 0..16), "");
    // The server's own error for a full disk, at the last segment of a batch.
    let fill_up = "CREATE FUNCTION public.no_room() RETURNS trigger LANGUAGE plpgsql AS \
                   $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$; \
                   CREATE TRIGGER no_room AFTER INSERT ON backsight_house.segment \
                   FOR EACH ROW WHEN (NEW.audience = 'house') EXECUTE FUNCTION public.no_room()";
    server.sql("admin", fill_up).unwrap();
    let before = server.contents();
    owner.desk.write("in.csv", calls("s", 16..32));
    mentions(&owner.refusal("import in.csv"), &["Free some space on the server", "stored before is safe"]);
    assert_eq!(server.contents(), before);
    server.sql("admin", "DROP FUNCTION public.no_room CASCADE").unwrap();
    owner.text("import in.csv");
    assert_eq!(owner.graded(), 32);
    owner.text("verify");
}
