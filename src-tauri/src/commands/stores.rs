//! Opening a store, and the state of the session.

use backsight_api::{Log, Status, read_log};

use crate::dialogs;

commands! {
    fn status(session, _window) -> Status {
        Ok(session.status())
    }

    fn cancel(session, _window) -> () {
        session.cancel();
        Ok(())
    }

    fn log(_session, _window) -> Log {
        read_log()
    }

    fn settle(session, _window) -> () {
        session.write(|store, progress| store.settle(progress)).map(drop)
    }

    fn open_store(session, window) -> bool {
        let Some(path) = dialogs::store_to_read(&window, "Open a store") else { return Ok(false) };
        session.open(&path).map(|()| true)
    }

    fn open_store_at(session, _window, path: String) -> () {
        session.open(std::path::Path::new(&path))
    }

    fn new_store(session, window) -> bool {
        let Some(path) = dialogs::store_to_write(&window, "New store", "forecasts") else { return Ok(false) };
        session.create(&path).map(|()| true)
    }

    fn open_demo(session, _window) -> () {
        session.open_demo(backsight_demo::add_demo)
    }
}
