//! What the window shares with the desktop: a drag from another program, the native menus, and the clipboard.

use std::process::Command;

use super::driver::{Window, id};
use crate::support::*;

/// Input that arrives before a window is ready for it is lost, so it is sent again until it shows.
async fn repeated(window: &Window, input: &str, shows: &str) {
    for _ in 0..20 {
        window.xdotool(input);
        if window.script(&format!("return Boolean({shows})"), vec![]).await == true {
            return;
        }
    }
    panic!("after `{input}`, never {shows}");
}

#[tokio::test]
async fn a_file_is_dragged_in_a_menu_leads_to_the_record_and_its_checkpoint_is_copied() {
    let desk = Desk::new();
    desk.write("calls.csv", "question,probability,outcome\na,0.7,1\nb,0.2,0\n");
    let mut compile = Command::new("sh");
    compile.args(["-c", "cc \"$0\" -o files $(pkg-config --cflags --libs gtk+-3.0)"]).current_dir(&desk.0);
    assert!(compile.arg(repository().join("tests/src/window/drag_source.c")).status().unwrap().success());

    let window = Window::open(&desk).await;
    window.sees(&id("welcome-import"), &[]).await;
    let _files =
        window.beside(Command::new(desk.path("files")).arg(format!("file://{}", desk.path("calls.csv").display())));
    let source = window.xdotool("search --sync --onlyvisible --name ^Files$");
    let moves: String = [(1380, 990), (1200, 800), (800, 500), (700, 450)]
        .map(|(x, y)| format!("mousemove {x} {y} sleep 0.2 "))
        .concat();
    let drag = format!("mousemove --window {source} 20 10 mousedown 1 sleep 0.2 {moves}mouseup 1 sleep 1");
    repeated(&window, &drag, "document.querySelector('[data-testid=import-dialog]')").await;
    window.sees(&id("import-preview"), &["2 forecasts"]).await;
    window.click(&id("import-submit"), "").await;
    window.click(&id("import-done"), "").await;

    // The Go menu ends with Data, whose first page is the record.
    let focus = format!("windowfocus {} sleep 0.2", window.own_window());
    let menu = format!("{focus} key alt+g sleep 0.5 key End Right sleep 0.5 key Return sleep 1");
    repeated(&window, &menu, "document.querySelector('[data-testid=integrity]')").await;

    window.click(&id("checkpoint-copy"), "").await;
    window.sees(&id("toast"), &["Copied the checkpoint"]).await;
    window.click(&id("kept-checkpoint"), "").await;
    let pasted = "document.querySelector('[data-testid=kept-checkpoint]').value";
    repeated(&window, &format!("{focus} key ctrl+a ctrl+v sleep 0.5"), pasted).await;
    assert_eq!(window.script(&format!("return {pasted}"), vec![]).await, desk.text("checkpoint").trim());
}
