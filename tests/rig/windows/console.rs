//! Runs a program in this process's console, with text typed in, and prints what the console then shows.

use std::fs::File;
use std::os::windows::io::AsRawHandle;
use std::process::Command;

use windows_sys::Win32::System::Console::{
    COORD, INPUT_RECORD, KEY_EVENT, KEY_EVENT_RECORD, ReadConsoleOutputCharacterW, SetConsoleScreenBufferSize,
    WriteConsoleInputW,
};

/// So large that no line wraps or scrolls away.
const SIZE: COORD = COORD { X: 1000, Y: 500 };

pub fn run(typed: &str, command: &[&str]) -> i32 {
    let open = |name| File::options().read(true).write(true).open(name).unwrap();
    let (keys, screen) = (open("CONIN$"), open("CONOUT$"));
    let presses: Vec<_> = typed.replace('\n', "\r").encode_utf16().map(press).collect();
    let mut count = 0;
    // SAFETY: both handles are open, and the length is that of the list.
    unsafe {
        assert_ne!(SetConsoleScreenBufferSize(screen.as_raw_handle(), SIZE), 0);
        assert_ne!(WriteConsoleInputW(keys.as_raw_handle(), presses.as_ptr(), presses.len() as u32, &mut count), 0);
    }
    let mut program = Command::new(command[0]);
    let status = program.args(&command[1..]).stdin(keys).stdout(open("CONOUT$")).stderr(open("CONOUT$")).status();
    let mut letters = vec![0; SIZE.X as usize * SIZE.Y as usize];
    let (start, length) = (COORD::default(), letters.len() as u32);
    // SAFETY: the handle is open, and the length is that of the buffer.
    unsafe { ReadConsoleOutputCharacterW(screen.as_raw_handle(), letters.as_mut_ptr(), length, start, &mut count) };
    let rows = letters[..count as usize].chunks(SIZE.X as usize).map(String::from_utf16_lossy);
    println!("{}", rows.map(|row| row.trim_end().to_owned() + "\r\n").collect::<String>().trim_end());
    status.unwrap().code().unwrap()
}

fn press(letter: u16) -> INPUT_RECORD {
    const ENTER: u16 = 13;
    let mut key = KEY_EVENT_RECORD { bKeyDown: 1, wRepeatCount: 1, ..Default::default() };
    (key.uChar.UnicodeChar, key.wVirtualKeyCode) = (letter, if letter == ENTER { ENTER } else { 0 });
    let mut record = INPUT_RECORD { EventType: KEY_EVENT as u16, ..Default::default() };
    record.Event.KeyEvent = key;
    record
}
