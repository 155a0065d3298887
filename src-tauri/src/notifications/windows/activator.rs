//! The COM class through which Windows reports a press on a toast. For an app that is not from a package, a toast's own
//! event cannot be relied on once the toast is in the Action Center.
#![allow(unsafe_code, reason = "COM calls this class, through the code that `implement` writes")]

use std::ffi::c_void;

use anyhow::Result;
use windows::Win32::Foundation::{CLASS_E_NOAGGREGATION, E_POINTER};
use windows::Win32::System::Com::{
    CLSCTX_LOCAL_SERVER, CoIncrementMTAUsage, CoRegisterClassObject, IClassFactory, IClassFactory_Impl,
    REGCLS_MULTIPLEUSE,
};
use windows::Win32::UI::Notifications::{
    INotificationActivationCallback, INotificationActivationCallback_Impl, NOTIFICATION_USER_INPUT_DATA,
};
use windows_core::{BOOL, GUID, IUnknown, Interface, PCWSTR, Ref, implement};
use windows_registry::{CURRENT_USER, Key};

use super::Activated;

const CLASS: GUID = GUID::from_u128(0x50e7f4ef_ac8d_42e6_9db2_0a3bfba63fc1);

/// Also names the app, without which Windows shows no toast of one that has no shortcut in the Start menu.
pub fn register(app_id: &str, activated: Activated) -> Result<()> {
    let class = format!("{{{CLASS:?}}}");
    let app = passing_key("AppUserModelId", app_id)?;
    app.set_string("DisplayName", "Handrail")?;
    app.set_string("CustomActivator", &class)?;
    // COM runs this if the app is gone by the time of a press. The ask has gone with it, so nothing is to start.
    let command = format!("\"{}\" --version", std::env::current_exe()?.display());
    passing_key("CLSID", &format!(r"{class}\LocalServer32"))?.set_string("", command)?;
    let factory: IClassFactory = Factory(Activator(activated).into()).into();
    // SAFETY: the first call takes nothing, and puts this thread in the apartment whose calls need no message loop. The
    // second reads the class's id during the call, and keeps a reference of its own to the factory.
    unsafe {
        CoIncrementMTAUsage()?;
        CoRegisterClassObject(&CLASS, &factory, CLSCTX_LOCAL_SERVER, REGCLS_MULTIPLEUSE)?;
    }
    Ok(())
}

/// It lasts until the person signs out, so removing Handrail leaves nothing behind. Its parent is shared, and must last.
fn passing_key(parent: &str, name: &str) -> windows_core::Result<Key> {
    CURRENT_USER.create(format!(r"Software\Classes\{parent}"))?.options().write().create().volatile().open(name)
}

#[implement(INotificationActivationCallback)]
struct Activator(Activated);

impl INotificationActivationCallback_Impl for Activator_Impl {
    fn Activate(
        &self,
        _app_id: &PCWSTR,
        arguments: &PCWSTR,
        _inputs: *const NOTIFICATION_USER_INPUT_DATA,
        _count: u32,
    ) -> windows_core::Result<()> {
        if !arguments.is_null() {
            // SAFETY: COM passes a text that ends in a zero, and lives until this call returns.
            let arguments = unsafe { arguments.to_hstring() };
            (self.0)(&arguments.to_string());
        }
        Ok(())
    }
}

#[implement(IClassFactory)]
struct Factory(INotificationActivationCallback);

impl IClassFactory_Impl for Factory_Impl {
    fn CreateInstance(
        &self,
        outer: Ref<IUnknown>,
        wanted: *const GUID,
        out: *mut *mut c_void,
    ) -> windows_core::Result<()> {
        if wanted.is_null() || out.is_null() {
            return Err(E_POINTER.into());
        }
        if !outer.is_null() {
            return Err(CLASS_E_NOAGGREGATION.into());
        }
        // SAFETY: COM passes an interface's id and room for one pointer, and neither is null.
        unsafe { self.0.query(wanted, out) }.ok()
    }

    fn LockServer(&self, _: BOOL) -> windows_core::Result<()> {
        Ok(())
    }
}
