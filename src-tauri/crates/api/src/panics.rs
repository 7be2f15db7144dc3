//! A panic is a fault in Backsight or in a library. It ends the work that it happened in, and nothing else.

use std::panic::{AssertUnwindSafe, catch_unwind};

use backsight_record::{Error, ErrorCode, Result};

/// Gives a panic as an error, so that whatever waits for the work hears of its end. A batch is one transaction, so none
/// is left half stored.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
        Err(Error::internal(cause))
    });
    // Other errors are about a person's input, may quote it, and need nobody else's help.
    if let Err(error) = &result
        && error.code == ErrorCode::Internal
    {
        tracing::error!("{}", error.message);
    }
    result
}
