//! Inhibits system sleep while a batch runs, by a power request.

use std::{
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
};

use windows_sys::Win32::System::{
    Power::{
        PowerCreateRequest, PowerRequestExecutionRequired, PowerRequestSystemRequired,
        PowerSetRequest,
    },
    Threading::{POWER_REQUEST_CONTEXT_SIMPLE_STRING, REASON_CONTEXT, REASON_CONTEXT_0},
};

use super::handles::{owned, wide};
use crate::sys::AWAKE_REASON;

/// Keeps the machine from going to sleep by itself, until this is dropped or the process ends.
pub(crate) struct Awake {
    _request: Option<OwnedHandle>,
}

impl Awake {
    /// Says nothing if there is no way.
    pub fn keep() -> Self {
        Self { _request: power_request().ok() }
    }
}

fn power_request() -> io::Result<OwnedHandle> {
    let mut reason = wide(AWAKE_REASON);
    let context = REASON_CONTEXT {
        Version: 0,
        Flags: POWER_REQUEST_CONTEXT_SIMPLE_STRING,
        Reason: REASON_CONTEXT_0 { SimpleReasonString: reason.as_mut_ptr() },
    };
    // SAFETY: the context and its text outlive the call, and the handle is new.
    let request = unsafe { owned(PowerCreateRequest(&raw const context)) }?;
    // A laptop with Modern Standby suspends programs unless it gets the second.
    for kind in [PowerRequestSystemRequired, PowerRequestExecutionRequired] {
        // SAFETY: the handle is open.
        unsafe { PowerSetRequest(request.as_raw_handle(), kind) };
    }
    Ok(request)
}
