//! Turns a decoder's panic into an error, since some valid and some damaged files cause one.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use super::stored::unreadable;
use crate::input::InputError;

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "it is const; clippy errs on Windows")]
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `decode`. If it panics, nothing is printed and the file gets an error.
pub(super) fn caught<T>(decode: impl FnOnce() -> Result<T, InputError>) -> Result<T, InputError> {
    // There is one hook for all threads, so it stays, and passes every other panic on.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                usual(panic);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let decoded = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    decoded.unwrap_or_else(|_| Err(unreadable("the decoder cannot handle it; save it as PNG")))
}
