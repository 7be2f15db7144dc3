//! A team store, as its owner, a writer and a reader meet it.

use super::driver::{Window, id};
use crate::support::*;
use crate::team::Seat;
use crate::team::server::Server;

async fn connect(window: &Window, server: &Server, login: &str) {
    for (field, value) in [
        ("host", "127.0.0.1"),
        ("port", &server.port.to_string()),
        ("database", "firm"),
        ("login", login),
        ("password", &format!("secret-{login}")),
    ] {
        window.choose(&format!("connect-{field}"), value).await;
    }
    window.click(&id("connect-submit"), "").await;
}

async fn connect_afresh(window: &Window, server: &Server, login: &str) {
    window.turn_to(Desk::new()).await;
    window.click(&id("welcome-connect"), "").await;
    connect(window, server, login).await;
    window.sees(&id("team-banner"), &[login]).await;
}

#[tokio::test]
async fn a_store_is_copied_to_a_team_whose_members_connect_with_their_passwords() {
    let owner = Seat::on(Server::start());
    owner.desk.import("question,client,probability,outcome\na1,Acme,0.6,1\nb1,Bravo,0.7,0\n", "");
    let window = Window::open(&owner.desk).await;
    window.go("record").await;
    window.click(&id("copy-to-team"), "").await;
    connect(&window, owner.server(), "owner").await;
    window.sees(&id("toast"), &["Copied"]).await;
    assert_eq!(owner.text("checkpoint"), owner.desk.text("checkpoint"));
    window.go("record").await;
    window.sees(&id("team"), &["the owner", "Grant"]).await;

    // Only the owner is offered the roles.
    owner.text("team grant wanda writer");
    connect_afresh(&window, owner.server(), "wanda").await;
    window.go("record").await;
    window.sees(&id("member"), &["wanda"]).await;
    let offered = "return document.querySelectorAll('[data-testid=team] :is(form, button)').length";
    assert_eq!(window.script(offered, vec![]).await, 0);

    owner.text("team grant harry house_reader");
    connect_afresh(&window, owner.server(), "harry").await;
    window.sees(&id("team-banner"), &["harry", "house reader", "Read-only"]).await;
    window.go("forecasts").await;
    window.sees(&id("rows-total"), &["2 rows"]).await;
    let page = window.script("return document.documentElement.outerHTML", Vec::new()).await;
    assert!(!page.to_string().contains("secret-harry"));
}
