//! The only two functions that the sidecar's dependencies take from the system's maths library. Loading that library
//! for them would add a tenth to the time of every check.
#![expect(unsafe_code, reason = "the linker finds them by name, and the signatures are C's")]

#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

#[unsafe(no_mangle)]
extern "C" fn log(number: f64) -> f64 {
    libm::log(number)
}
