//! OpenCL's status codes.

/// The name of an OpenCL status code.
pub fn status_name(code: i32) -> String {
    match opencl3::error_codes::error_text(code) {
        name if name.starts_with("CL_") => name.to_owned(),
        _ => code.to_string(),
    }
}
