//! Folders on Windows that only this user and the system can open. What is put in one inherits that.
#![expect(unsafe_code, reason = "the standard library has no access lists")]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use widestring::{U16CStr, U16CString};
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetTokenInformation, PSECURITY_DESCRIPTOR, SECURITY_ATTRIBUTES, SetFileSecurityW,
    TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::CreateDirectoryW;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::core::BOOL;

/// Each folder is private from its first moment.
pub fn create_dir_all(dir: &Path) -> io::Result<()> {
    let dir = std::path::absolute(dir)?;
    let missing: Vec<_> = dir.ancestors().take_while(|folder| !folder.is_dir()).collect();
    for folder in missing.into_iter().rev() {
        let (descriptor, path) = (Descriptor::private()?, wide(folder)?);
        let attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        // SAFETY: the path and the descriptor outlive the call.
        let created = checked(unsafe { CreateDirectoryW(path.as_ptr(), &attributes) });
        // Another process may have been quicker.
        created.or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
    }
    Ok(())
}

/// What the folder holds already keeps its own access.
pub fn close_to_others(dir: &Path) -> io::Result<()> {
    let (descriptor, path) = (Descriptor::private()?, wide(dir)?);
    // SAFETY: the path and the descriptor outlive the call.
    checked(unsafe { SetFileSecurityW(path.as_ptr(), DACL_SECURITY_INFORMATION, descriptor.0) })
}

struct Descriptor(PSECURITY_DESCRIPTOR);

impl Descriptor {
    /// It names the user, since what an administrator's terminal creates is owned by their group.
    fn private() -> io::Result<Self> {
        let list = format!("D:P(A;OICI;FA;;;{})(A;OICI;FA;;;SY)", user()?);
        let (list, mut descriptor) = (U16CString::from_str_truncate(list), null_mut());
        // SAFETY: the text ends in a zero, and the size may be left out.
        checked(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                list.as_ptr(),
                SDDL_REVISION_1,
                &mut descriptor,
                null_mut(),
            )
        })?;
        Ok(Self(descriptor))
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: the system allocated it for us, and this is its only owner.
        unsafe { LocalFree(self.0) };
    }
}

/// The id of the user that this process runs as, such as `S-1-5-21-…`.
fn user() -> io::Result<String> {
    // The id follows the structure in the same buffer, and has at most 68 bytes.
    let mut buffer = [TOKEN_USER::default(); 8];
    let (mut token, mut length, mut text) = (null_mut(), 0, null_mut());
    // SAFETY: each pointer is to a local of the size given, and each result is read only after its call has succeeded.
    unsafe {
        checked(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let size = size_of_val(&buffer) as u32;
        checked(GetTokenInformation(token.as_raw_handle(), TokenUser, buffer.as_mut_ptr().cast(), size, &mut length))?;
        checked(ConvertSidToStringSidW(buffer[0].User.Sid, &mut text))?;
        let id = U16CStr::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        Ok(id)
    }
}

/// Through its folder's canonical form, in which a path may be longer than 260 characters.
fn wide(path: &Path) -> io::Result<U16CString> {
    let long = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => folder.canonicalize().map_or_else(|_| path.to_owned(), |it| it.join(name)),
        _ => path.to_owned(),
    };
    U16CString::from_os_str(long).map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))
}

fn checked(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
