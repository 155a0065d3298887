use std::path::Path;

/// Whether it is closed to every other user.
#[cfg(unix)]
pub fn is_private(path: &Path) -> bool {
    std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077 == 0
}

/// Whether its access list names nobody but one user and the system. For a file that is its folder's list, which Windows
/// hands down and Wine does not.
#[cfg(windows)]
pub fn is_private(path: &Path) -> bool {
    use std::os::windows::ffi::OsStrExt;

    use windows_sys::Win32::Security::Authorization::ConvertSecurityDescriptorToStringSecurityDescriptorW as to_text;
    use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION as LIST, GetFileSecurityW};

    let folder = path.ancestors().find(|it| it.is_dir()).filter(|_| path.exists()).unwrap().canonicalize().unwrap();
    let path: Vec<_> = folder.as_os_str().encode_wide().chain([0]).collect();
    let (mut descriptor, mut text, mut length) = ([0u64; 512], std::ptr::null_mut(), 0);
    // SAFETY: the sizes are those of the buffers, and each result is read only after its call has succeeded.
    let list = unsafe {
        assert_ne!(GetFileSecurityW(path.as_ptr(), LIST, descriptor.as_mut_ptr().cast(), 4096, &mut length), 0);
        assert_ne!(to_text(descriptor.as_mut_ptr().cast(), 1, LIST, &mut text, &mut length), 0);
        String::from_utf16_lossy(std::slice::from_raw_parts(text, length as usize))
    };
    let allowed = list.split("(A;").skip(1).map(|entry| entry.split(')').next().unwrap().rsplit(';').next().unwrap());
    allowed.filter(|who| *who != "SY").collect::<std::collections::BTreeSet<_>>().len() == 1
}
