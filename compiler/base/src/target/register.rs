//! The registers that a unit may keep for itself, by the names that gcc gives them.

/// Bits 0 to 15 are the general registers in the hardware's order, and the rest are `xmm0` to `xmm15`.
pub type RegisterNumbers = u32;

pub const STACK_POINTER: u32 = 4;
pub const FIRST_SSE_REGISTER: u32 = 16;

const FIRST_EIGHT: [[&str; 2]; 8] = [
    ["ax", "al"],
    ["cx", "cl"],
    ["dx", "dl"],
    ["bx", "bl"],
    ["sp", "spl"],
    ["bp", "bpl"],
    ["si", "sil"],
    ["di", "dil"],
];

/// The bit in [`RegisterNumbers`] of the register that `name` is a part of.
pub fn register_number(name: &str) -> Option<u32> {
    let name = name.trim_start_matches(['%', '#']);
    let numbered = |prefix, digits: &str| digits.strip_prefix(prefix)?.parse::<u32>().ok();
    let vector = numbered("xmm", name).or(numbered("ymm", name)).filter(|&it| it < 16);
    let high =
        numbered("r", name.trim_end_matches(['d', 'w', 'b'])).filter(|it| (8..16).contains(it));
    let word = name.strip_prefix(['r', 'e']).unwrap_or(name);
    let low = FIRST_EIGHT.iter().position(|it| it[0] == word || it[1] == name);
    vector.map(|it| FIRST_SSE_REGISTER + it).or(high).or(low.map(|it| it as u32))
}

#[cfg(test)]
mod tests {
    use super::register_number;

    #[test]
    fn every_width_names_the_whole_register() {
        let names = ["rbx", "%ebx", "bl", "r12d", "rsp", "xmm3", "r7", "r16", "rbl", "xmm16"];
        let known = [3, 3, 3, 12, 4, 19].map(Some);
        assert!(names.map(register_number).into_iter().eq(known.into_iter().chain([None; 4])));
    }
}
