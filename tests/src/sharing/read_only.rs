//! A store on a disk that takes no writes.

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use backsight_store::Store;

use crate::support::*;

const NOBODY: u32 = 65534;

/// Root may write anywhere, so it asks as another user.
fn as_a_reader(desk: &Desk, arguments: &str) -> String {
    let mut command = desk.command(arguments);
    if desk.path("in.csv").metadata().unwrap().uid() == 0 {
        let mut copy = std::process::Command::new(desk.path("backsight"));
        // A file that this process is writing cannot be run while another test's child still holds it open.
        assert!(
            std::process::Command::new("cp")
                .arg(command.get_program())
                .arg(desk.path("backsight"))
                .status()
                .unwrap()
                .success()
        );
        copy.args(command.get_args()).envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        copy.current_dir(desk.0.path()).uid(NOBODY).gid(NOBODY);
        command = copy;
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn it_is_verified_and_restored_with_or_without_a_log_beside_it() {
    for has_log in [false, true] {
        let desk = Desk::with("question,probability,outcome\na,0.6,1\n");
        // While a program has the store open, later batches stay in its log.
        let open = Store::open(&desk.store()).await.unwrap();
        desk.import("question,probability,outcome\nb,0.3,0\n", "");
        let checkpoint = desk.text("checkpoint");
        let still_open = if has_log { Some(open) } else { open.close().await.map(|()| None).unwrap() };
        let set_mode =
            |name: &str, mode: u32| std::fs::set_permissions(desk.path(name), Permissions::from_mode(mode)).unwrap();
        std::fs::create_dir(desk.path("disc")).unwrap();
        for ending in &["", "-wal"][..=usize::from(has_log)] {
            let copy = format!("disc/kept{ending}");
            // Another process copies it, since closing a file here would drop this one's locks on it.
            let from = format!("{}{ending}", desk.store().display());
            assert!(std::process::Command::new("cp").arg(from).arg(desk.path(&copy)).status().unwrap().success());
            set_mode(&copy, 0o644);
        }
        drop(still_open);
        set_mode("disc", 0o555);
        set_mode("", 0o777);
        as_a_reader(&desk, "verify --store disc/kept");
        mentions(&as_a_reader(&desk, "restore disc/kept --store restored"), &[checkpoint.trim()]);
        set_mode("disc", 0o755);
    }
}
