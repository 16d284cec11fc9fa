//! The warnings about how much stack a function takes, which only the back end can tell.

use gimlet_base::{Diagnostics, Span, Warning};

#[derive(Clone, Copy, Default)]
pub struct FrameSize {
    /// The bytes of variables and spills.
    pub slots: u64,
    /// With the saved registers, outgoing arguments and the return address too.
    pub total: u64,
    /// `alloca` or an array of variable length adds to it.
    pub is_dynamic: bool,
}

impl FrameSize {
    /// `span` is the function's name.
    pub fn warn_of_size(self, span: Span, diagnostics: &mut Diagnostics) {
        if !diagnostics.is_thorough() {
            return;
        }
        let FrameSize { slots, total, is_dynamic } = self;
        let [frame_limit, stack_limit] = [Warning::FrameLargerThan, Warning::StackUsage]
            .map(|it| diagnostics.setting(it, span).limit.filter(|&it| it < i64::MAX as u64));
        if let Some(limit) = frame_limit.filter(|&limit| slots > limit) {
            let message = format!("the frame size of {slots} bytes is larger than {limit} bytes");
            diagnostics.warning(Warning::FrameLargerThan, span, message);
        }
        let message = match stack_limit {
            Some(_) if is_dynamic => "stack usage might be unbounded".into(),
            Some(limit) if total > limit => format!("stack usage is {total} bytes"),
            _ => return,
        };
        diagnostics.warning(Warning::StackUsage, span, message);
    }
}
