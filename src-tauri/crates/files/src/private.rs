//! Files that only their owner can read. On Windows a file is as private as its folder.

use std::fs::File;
use std::io;
use std::path::Path;

/// Fails if there is such a file. SQLite gives the files that it makes beside a store the store's own permissions.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}

/// For a file that another program made. A drive with no permissions, such as a memory stick, refuses, and is
/// still a place for a store.
#[cfg(unix)]
pub fn make_private(path: &Path) {
    use std::os::unix::fs::PermissionsExt;

    if path.is_file() {
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o600)).ok();
    }
}

#[cfg(not(unix))]
pub fn make_private(_: &Path) {}
