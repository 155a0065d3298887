//! Windows tells of a process through a handle to it.
#![expect(unsafe_code, reason = "the standard library knows only a process's own children")]

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows_sys::Win32::Foundation::{FILETIME, STILL_ACTIVE};
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, OpenProcess, PROCESS_BASIC_INFORMATION, PROCESS_NAME_WIN32, PROCESS_QUERY_LIMITED_INFORMATION,
    QueryFullProcessImageNameW,
};

use super::Start;

pub fn parent() -> u32 {
    parent_and_name(std::process::id()).map_or(0, |(parent, _)| parent)
}

/// The name is in lower case and has no `.exe`. The parent is 0 once it has ended.
pub fn parent_and_name(id: u32) -> Option<(u32, String)> {
    let process = Process::running(id)?;
    // A process keeps the id of a parent that has ended, and a younger one may have been given that since.
    let is_there = Process::running(process.parent).is_some_and(|parent| parent.started <= process.started);
    Some((if is_there { process.parent } else { 0 }, process.name()?))
}

/// Windows does not say whether another process's input is a terminal.
pub fn start_of(_: u32) -> Option<Start> {
    None
}

struct Process {
    handle: OwnedHandle,
    parent: u32,
    started: (u32, u32),
}

impl Process {
    fn running(id: u32) -> Option<Self> {
        // SAFETY: the call gives a new handle or null.
        let opened = unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id)) };
        let handle = OwnedHandle::try_from(opened).ok()?;
        let mut basics = PROCESS_BASIC_INFORMATION::default();
        let [mut started, mut ended, mut in_kernel, mut in_user] = [FILETIME::default(); 4];
        let (raw, size) = (handle.as_raw_handle(), size_of_val(&basics) as u32);
        // SAFETY: the handle is open, and each pointer is to a local of the type that its call fills.
        let is_known = unsafe {
            NtQueryInformationProcess(raw, ProcessBasicInformation, (&raw mut basics).cast(), size, null_mut()) >= 0
                && GetProcessTimes(raw, &mut started, &mut ended, &mut in_kernel, &mut in_user) != 0
        };
        let parent = u32::try_from(basics.InheritedFromUniqueProcessId).ok()?;
        let started = (started.dwHighDateTime, started.dwLowDateTime);
        (is_known && basics.ExitStatus == STILL_ACTIVE).then_some(Self { handle, parent, started })
    }

    fn name(&self) -> Option<String> {
        let mut path = vec![0; 32 << 10];
        let mut length = path.len() as u32;
        // SAFETY: the handle is open, and `length` is that of the buffer.
        let found = unsafe {
            QueryFullProcessImageNameW(self.handle.as_raw_handle(), PROCESS_NAME_WIN32, path.as_mut_ptr(), &mut length)
        };
        let path = String::from_utf16_lossy(path.get(..length as usize).filter(|_| found != 0)?);
        Some(Path::new(&path).file_stem()?.to_string_lossy().to_lowercase())
    }
}
