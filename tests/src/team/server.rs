//! A PostgreSQL of the test's own, on a free loopback port.

use std::fs::File;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::printed;
use crate::support::once_in_a_run;

/// Only how long a failing test takes to say so.
const PATIENCE: Duration = Duration::from_secs(90);
const LOGINS: [&str; 6] = ["owner", "wanda", "harry", "alice", "bob", "nemo"];
/// Stops the server when its input closes, which happens even if the tests are killed.
const KEEPER: &str = "\"$@\" & read -r line; kill -QUIT $!; wait";

/// It has the database `firm`, which `owner` owns, the superuser `admin`, and the plain logins `wanda`, `harry`,
/// `alice`, `bob` and `nemo`. Each password is `secret-` and the login.
pub struct Server {
    pub port: u16,
    keeper: Option<Child>,
    /// The user and group to run as, since PostgreSQL refuses to run as root.
    account: Option<(u32, u32)>,
    folder: TempDir,
}

/// Debian's newest, else whichever is on PATH.
fn program(name: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let folders = versions.map(|version| version.path().join("bin")).filter(|bin| bin.join("initdb").exists());
    folders.max().map_or_else(|| PathBuf::from(name), |bin| bin.join(name))
}

/// Keeps the developer's own PGHOST, PGPASSWORD and the like away from a command.
pub fn without_settings(command: &mut Command) {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("PG")) {
        command.env_remove(name);
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}; `make test` installs it"));
    assert!(output.status.success(), "{command:?}: {}", printed(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// A new data folder, as a tar file. `initdb` is slow, so it runs once.
fn cluster() -> &'static [u8] {
    static CLUSTER: OnceLock<Vec<u8>> = OnceLock::new();
    CLUSTER.get_or_init(|| once_in_a_run("cluster", make_cluster))
}

fn make_cluster() -> Vec<u8> {
    let server = Server::unstarted();
    std::fs::write(server.path("password"), "secret-admin").unwrap();
    server.hand_over(&server.path("password"));
    let flags = "-D data -U admin --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync --wal-segsize 1";
    succeed(server.command(&program("initdb")).args(flags.split(' ')));
    succeed(server.command(Path::new("tar")).args(["-cf", "data.tar", "data"]));
    std::fs::read(server.path("data.tar")).unwrap()
}

impl Server {
    fn unstarted() -> Self {
        let folder = TempDir::new().unwrap();
        let id = |flag: &str| succeed(Command::new("id").args([flag, "postgres"])).trim().parse::<u32>().unwrap();
        let account = (folder.path().metadata().unwrap().uid() == 0).then(|| (id("-u"), id("-g")));
        let server = Self { port: 0, keeper: None, account, folder };
        server.hand_over(server.folder.path());
        server
    }

    pub fn start() -> Self {
        Self::start_with(None)
    }

    /// With the files of a certificate and its key, it offers TLS.
    pub fn start_with(tls: Option<(&Path, &Path)>) -> Self {
        let mut server = Self::unstarted();
        std::fs::write(server.path("data.tar"), cluster()).unwrap();
        server.hand_over(&server.path("data.tar"));
        succeed(server.command(Path::new("tar")).args(["-xpf", "data.tar"]));
        if let Some((certificate, key)) = tls {
            for (from, name) in [(certificate, "data/server.crt"), (key, "data/server.key")] {
                std::fs::copy(from, server.path(name)).unwrap();
                server.hand_over(&server.path(name));
            }
        }
        // Another test may take the port between finding it and listening on it.
        assert!((0..5).any(|_| server.listen(tls.is_some())), "PostgreSQL did not start: {}", server.log());
        let logins = LOGINS.map(|login| format!("CREATE ROLE {login} LOGIN PASSWORD 'secret-{login}';")).concat();
        succeed(server.psql("admin", "postgres").args(["-c", &logins, "-c", "CREATE DATABASE firm OWNER owner"]));
        server
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn hand_over(&self, path: &Path) {
        if let Some((user, group)) = self.account {
            chown(path, Some(user), Some(group)).unwrap();
        }
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        without_settings(&mut command);
        command.current_dir(self.folder.path()).env("LC_ALL", "C");
        if let Some((user, group)) = self.account {
            command.uid(user).gid(group);
        }
        command
    }

    fn listen(&mut self, tls: bool) -> bool {
        self.stop();
        self.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let flags = format!(
            "-D data -h 127.0.0.1 -p {} -c unix_socket_directories= -c ssl={tls} -c fsync=off -c shared_buffers=16MB",
            self.port
        );
        let mut command = self.command(Path::new("sh"));
        command.args(["-c", KEEPER, "sh"]).arg(program("postgres")).args(flags.split(' '));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(self.path("log")).unwrap());
        self.keeper = Some(command.spawn().unwrap());
        let started = Instant::now();
        loop {
            let log = self.log();
            if log.contains("ready to accept connections") {
                return true;
            }
            if log.contains("database system is shut down") {
                return false;
            }
            assert!(started.elapsed() < PATIENCE, "PostgreSQL did not start: {log}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn stop(&mut self) {
        if let Some(mut keeper) = self.keeper.take() {
            drop(keeper.stdin.take());
            keeper.wait().ok();
        }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path("log")).unwrap()).into_owned()
    }

    pub fn address(&self, login: &str) -> String {
        format!("postgres://{login}:secret-{login}@127.0.0.1:{}/firm", self.port)
    }

    pub fn psql(&self, login: &str, database: &str) -> Command {
        let mut command = Command::new(program("psql"));
        without_settings(&mut command);
        command.args(["-XAtqw", "-v", "ON_ERROR_STOP=1", "-h", "127.0.0.1", "-p", &self.port.to_string()]);
        command.args(["-U", login, "-d", database]).env("PGPASSWORD", format!("secret-{login}")).stdin(Stdio::null());
        command
    }

    /// Runs plain SQL as a login. Gives the rows, one to a line with `|` between columns, or the server's refusal.
    pub fn sql(&self, login: &str, statements: &str) -> Result<String, String> {
        let output = self.psql(login, "firm").args(["-c", statements]).output().unwrap();
        match output.status.code() {
            Some(0) => Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned()),
            Some(1) => Err(printed(&output)),
            _ => panic!("psql did not connect: {}", printed(&output)),
        }
    }

    /// A digest of every row of the store's tables.
    pub fn contents(&self) -> String {
        let rows = ["store", "member", "segment", "withheld"].map(|name| format!("SELECT t::text FROM {name} t"));
        let all = rows.join(" UNION ALL ");
        let digest = format!("SELECT md5(string_agg(line, '' ORDER BY line)) FROM ({all}) AS a (line)");
        self.sql("admin", &format!("SET search_path = backsight_house, backsight; {digest}")).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
