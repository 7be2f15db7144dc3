//! The real window on a virtual display of its own, driven through WebKitWebDriver and, for native dialogs, xdotool.

use std::cell::RefCell;
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use backsight_api::Backsight;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};

use crate::support::{Desk, binary};

/// Only how long a failing test takes to say so.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(100);

/// WebDriver's codes for keys.
pub mod key {
    pub const TAB: &str = "\u{e004}";
    pub const ENTER: &str = "\u{e007}";
    pub const CTRL: &str = "\u{e009}";
    pub const ALT: &str = "\u{e00a}";
    pub const ESCAPE: &str = "\u{e00c}";
    pub const END: &str = "\u{e010}";
    pub const LEFT: &str = "\u{e012}";
    pub const RIGHT: &str = "\u{e014}";
}

/// A process and all that it starts, ended on drop.
pub struct Group(Child);

impl Group {
    fn start(command: &mut Command) -> Self {
        Self(
            command
                .process_group(0)
                .stderr(Stdio::null())
                .spawn()
                .unwrap_or_else(|cause| panic!("{command:?}: {cause}; `make test` installs it")),
        )
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        Command::new("sh").args(["-c", &format!("kill -TERM -{}", self.0.id())]).status().ok();
        self.0.wait().ok();
    }
}

pub struct Window {
    client: Client,
    display: String,
    _driver: Group,
    _screen: Group,
    desks: RefCell<Vec<Rc<Desk>>>,
}

pub fn id(name: &str) -> String {
    format!("[data-testid=\"{name}\"]")
}

impl Window {
    /// With no arguments, as from a desktop's menu. Its default store is the desk's.
    pub async fn open(desk: &Desk) -> Self {
        Self::open_on(desk, &desk.store().display().to_string()).await
    }

    pub async fn open_on(desk: &Desk, store: &str) -> Self {
        let mut screen = Group::start(
            Command::new("Xvfb")
                .args(["-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp"])
                .stdout(Stdio::piped()),
        );
        let display = format!(":{}", BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new("dbus-run-session");
        command.args(["--", "WebKitWebDriver", &format!("--port={}", address.port())]).stdout(Stdio::null());
        command.envs([
            ("DISPLAY", display.as_str()),
            ("GDK_BACKEND", "x11"),
            ("TAURI_WEBVIEW_AUTOMATION", "true"),
            ("NO_AT_BRIDGE", "1"),
            // Xvfb has no GPU, and emulating one takes a fifth of these tests' time.
            ("WEBKIT_DISABLE_COMPOSITING_MODE", "1"),
        ]);
        command
            .envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"].map(|name| (name, desk.path("home"))))
            .env("BACKSIGHT_STORE", store);
        let driver = Group::start(command.env_remove("WEBKIT_DISABLE_DMABUF_RENDERER"));
        let started = Instant::now();
        while TcpStream::connect(address).is_err() {
            assert!(started.elapsed() < PATIENCE, "WebKitWebDriver did not start");
            tokio::time::sleep(POLL).await;
        }
        let options = json!({ "webkitgtk:browserOptions": { "binary": binary("backsight-desktop"), "args": [] } });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder
            .capabilities(options.as_object().unwrap().clone())
            .connect(&format!("http://{address}"))
            .await
            .unwrap();
        Self { client, display, _driver: driver, _screen: screen, desks: RefCell::default() }
    }

    /// With no store, for jobs that each bring their own.
    pub async fn blank() -> Self {
        let desk = Desk::new();
        let window = Self::open(&desk).await;
        window.keep(desk);
        window
    }

    /// Starts another job with no new launch: a fresh page on this desk's store, which is made empty if it is absent.
    pub async fn turn_to(&self, desk: Desk) -> Rc<Desk> {
        if !desk.store().exists() {
            let store = Backsight::at(&desk.store()).unwrap();
            tokio::task::spawn_blocking(move || store.create().unwrap()).await.unwrap();
        }
        self.open_store(&desk.store()).await;
        self.keep(desk)
    }

    /// A desk must outlast the window, which may still be reading its store.
    pub fn keep(&self, desk: Desk) -> Rc<Desk> {
        let desk = Rc::new(desk);
        self.desks.borrow_mut().push(desk.clone());
        desk
    }

    /// Drops a store on a fresh page, and waits until what was shown before has gone.
    pub async fn open_store(&self, store: &Path) {
        self.reload().await;
        let mark = "if (document.querySelector('[aria-busy=true]')) return null; \
                    return (window.shownBefore = document.querySelector('.page, .welcome')) && true";
        self.until(mark, vec![]).await;
        self.drop_file(store).await;
        self.until("return window.shownBefore.isConnected ? null : true", vec![]).await;
    }

    pub async fn script(&self, script: &str, arguments: Vec<Value>) -> Value {
        self.client.execute(script, arguments).await.unwrap()
    }

    /// Waits until a script gives something other than null.
    pub async fn until(&self, script: &str, arguments: Vec<Value>) -> Value {
        let started = Instant::now();
        loop {
            let found = self.script(script, arguments.clone()).await;
            if !found.is_null() {
                return found;
            }
            if started.elapsed() > PATIENCE {
                panic!("waited for {arguments:?} in: {}", self.script("return document.body.innerText", vec![]).await);
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// Waits until an element's text holds all of these.
    pub async fn sees(&self, selector: &str, parts: &[&str]) {
        let script = "const [selector, parts] = arguments; \
                      return [...document.querySelectorAll(selector)].some(e => parts.every(part => e.textContent.includes(part))) || null";
        self.until(script, vec![json!(selector), json!(parts)]).await;
    }

    /// Clicks, with the pointer, the first element whose label or text holds `text`, once nothing is loading.
    pub async fn click(&self, selector: &str, text: &str) {
        let script = "const [selector, text] = arguments; if (document.querySelector('[aria-busy=true]')) return null; \
                      const all = [...document.querySelectorAll(selector)]; \
                      const place = all.findIndex(e => !e.disabled && (e.getAttribute('aria-label') ?? e.textContent).includes(text)); \
                      return place < 0 ? null : (all[place].scrollIntoView({ block: 'center' }), place)";
        let started = Instant::now();
        loop {
            let place = self.until(script, vec![json!(selector), json!(text)]).await.as_u64().unwrap() as usize;
            // The page may draw the element again between finding and clicking it.
            let Some(element) = self.client.find_all(Locator::Css(selector)).await.unwrap().into_iter().nth(place)
            else {
                continue;
            };
            match element.click().await {
                Ok(()) => return,
                Err(cause) => assert!(started.elapsed() < PATIENCE, "{selector}: {cause}"),
            }
        }
    }

    /// Goes to a page by its place in the sidebar, and then by its tab.
    pub async fn go(&self, page: &str) {
        self.click(&format!("nav [data-pages~={page}]"), "").await;
        if !["overview", "clients"].contains(&page) {
            self.click(&id(&format!("page-{page}")), "").await;
        }
    }

    /// Sets a select or an input as a person's choice would.
    pub async fn choose(&self, name: &str, value: &str) {
        let script = "const [selector, value] = arguments; const e = document.querySelector(selector); if (!e) return null; \
                      Object.getOwnPropertyDescriptor(Object.getPrototypeOf(e), 'value').set.call(e, value); \
                      if (e.value !== value) return null; \
                      e.dispatchEvent(new Event(e.tagName === 'SELECT' ? 'change' : 'input', { bubbles: true })); return true";
        self.until(script, vec![json!(id(name)), json!(value)]).await;
    }

    /// Hands the page's own listener a drop, as the shell would. WebDriver cannot drag from outside the window.
    pub async fn drop_file(&self, path: &Path) {
        let script = "const event = 'tauri://drag-drop'; const all = window.__internal_unstable_listeners_object_id__?.[event]; \
                      const id = Object.getOwnPropertyNames(all ?? {}).at(-1); \
                      if (id === undefined || document.querySelector('[aria-busy=true], [role=dialog]')) return null; \
                      window.__TAURI_INTERNALS__.runCallback(all[id].handlerId, { event, id, payload: { paths: [arguments[0]] } }); \
                      return true";
        self.until(script, vec![json!(path.display().to_string())]).await;
    }

    pub async fn idle(&self) {
        self.until("return document.querySelector('[aria-busy=true]') ? null : true", vec![]).await;
    }

    /// Types where the focus is. A modifier is held until the last of these keys.
    pub async fn press(&self, keys: &[&str]) {
        self.client.active_element().await.unwrap().send_keys(&keys.concat()).await.unwrap();
    }

    pub async fn escape(&self) {
        self.press(&[key::ESCAPE]).await;
    }

    /// As the display's own pointer and keyboard, which reach what is outside the page. It gives what is printed.
    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "xdotool {arguments}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn own_window(&self) -> String {
        self.xdotool("search --sync --onlyvisible --name ^Backsight$")
    }

    /// Starts another program on its display, for as long as what this gives is kept.
    pub fn beside(&self, command: &mut Command) -> Group {
        Group::start(command.env("DISPLAY", &self.display).env("GDK_BACKEND", "x11").env("NO_AT_BRIDGE", "1"))
    }

    /// The size is the page's, without the menu bar.
    pub async fn resize(&self, width: i64, height: i64) {
        let size = self.script("return [innerWidth, innerHeight, outerHeight]", vec![]).await;
        let bars = size[2].as_i64().unwrap() - size[1].as_i64().unwrap();
        self.xdotool(&format!("windowsize {} {width} {}", self.own_window(), height + bars));
        self.until(
            "return (innerWidth === arguments[0] && innerHeight <= arguments[1]) || null",
            vec![json!(width), json!(height)],
        )
        .await;
    }

    /// Starts the page afresh, with only what it has saved.
    pub async fn reload(&self) {
        self.client.refresh().await.unwrap();
    }

    /// Presses a button that opens a native file dialog, and types a path into that.
    pub async fn through_dialog(&self, button: &str, title: &str, path: &Path) {
        let press = "const e = document.querySelector(arguments[0]); return e && !e.disabled ? (setTimeout(() => e.click()), true) : null";
        self.until(press, vec![json!(id(button))]).await;
        let xdotool = |arguments: &[&str]| {
            let output = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments).output().unwrap();
            String::from_utf8(output.stdout).unwrap().lines().next().map(str::to_owned)
        };
        let find = || xdotool(&["search", "--onlyvisible", "--name", title]);
        let (started, mut seen) = (Instant::now(), false);
        // Keys sent before the dialog is ready are lost, so they are sent again until it closes.
        loop {
            assert!(started.elapsed() < PATIENCE, "the dialog \"{title}\" did not open and close");
            match find() {
                Some(dialog) => {
                    seen = true;
                    xdotool(&[
                        "windowfocus",
                        &dialog,
                        "sleep",
                        "0.7",
                        "key",
                        "ctrl+l",
                        "ctrl+a",
                        "type",
                        &path.display().to_string(),
                    ]);
                    xdotool(&["sleep", "0.7", "key", "Return"]);
                    let sent = Instant::now();
                    while find().is_some() && sent.elapsed() < Duration::from_secs(6) {
                        tokio::time::sleep(POLL).await;
                    }
                }
                None if seen => return,
                None => tokio::time::sleep(POLL).await,
            }
        }
    }
}
