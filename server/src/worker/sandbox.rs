//! Gives up every right that a compilation does not need.
//!
//! The compiler already reaches files only through `files`. This is the second wall, for the day a
//! bug lets a program take over its worker: no network, no new programs, no writing, and no reading
//! outside the header root. A kernel may lack a layer; the start-up log names those in force.

use std::collections::BTreeMap;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus,
};
use rustix::process::{DumpableBehavior, Resource, Rlimit};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::Fatal;

/// The system calls that are allowed with any arguments.
#[rustfmt::skip]
const ALLOWED: &[i64] = &[
    // Memory.
    libc::SYS_brk, libc::SYS_madvise, libc::SYS_mmap, libc::SYS_mprotect, libc::SYS_mremap, libc::SYS_munmap,
    // The pipes, and files that are already open or only looked at.
    libc::SYS_close, libc::SYS_fstat, libc::SYS_lseek, libc::SYS_newfstatat, libc::SYS_ppoll, libc::SYS_read,
    libc::SYS_readlink, libc::SYS_readlinkat, libc::SYS_statx, libc::SYS_write, libc::SYS_writev,
    // Threads.
    libc::SYS_exit, libc::SYS_exit_group, libc::SYS_futex, libc::SYS_getcpu, libc::SYS_getpid, libc::SYS_gettid,
    libc::SYS_rseq, libc::SYS_sched_getaffinity, libc::SYS_sched_yield, libc::SYS_set_robust_list,
    // Signals, for a stack overflow or an abort.
    libc::SYS_restart_syscall, libc::SYS_rt_sigaction, libc::SYS_rt_sigprocmask, libc::SYS_rt_sigreturn, libc::SYS_sigaltstack,
    // Time, and seeds for hash tables.
    libc::SYS_clock_gettime, libc::SYS_clock_nanosleep, libc::SYS_getrandom,
];

/// Confines this process, which must still have one thread. Returns the layers in force.
pub fn enter(header_root: &Path) -> Result<String, Fatal> {
    // No core files, which would hold users' sources.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    rustix::process::setrlimit(Resource::Fsize, Rlimit { current: Some(0), maximum: Some(0) })?;
    rustix::thread::set_no_new_privs(true)?;

    let mut layers = vec!["rlimits"];
    if restrict_paths(header_root)? {
        layers.push("landlock");
    }
    if seccompiler::apply_filter(&system_call_filter()?).is_ok() {
        layers.push("seccomp");
    }
    Ok(layers.join("+"))
}

fn restrict_paths(header_root: &Path) -> Result<bool, Fatal> {
    let headers = PathBeneath::new(PathFd::new(header_root)?, AccessFs::ReadFile);
    let rules = Ruleset::default().handle_access(AccessFs::from_all(ABI::V5))?.create()?;
    Ok(rules.add_rule(headers)?.restrict_self()?.ruleset != RulesetStatus::NotEnforced)
}

/// Any other call fails as if the kernel lacked it, which makes libc fall back from `clone3`,
/// whose flags a filter cannot see, to `clone`.
fn system_call_filter() -> Result<BpfProgram, Fatal> {
    let when = |argument, test, value: i32| {
        let condition =
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)?;
        SeccompRule::new(vec![condition]).map(|rule| vec![rule])
    };
    let bits = |mask: i32| SeccompCmpOp::MaskedEq(mask as u64);
    let mut rules: BTreeMap<_, _> = ALLOWED.iter().map(|&call| (call, Vec::new())).collect();
    rules.extend([
        (
            libc::SYS_openat,
            when(2, bits(libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC), libc::O_RDONLY)?,
        ),
        (libc::SYS_clone, when(0, bits(libc::CLONE_THREAD), libc::CLONE_THREAD)?),
        (libc::SYS_sched_setaffinity, when(0, SeccompCmpOp::Eq, 0)?),
        (libc::SYS_tgkill, when(0, SeccompCmpOp::Eq, std::process::id() as i32)?),
    ]);
    let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
    let machine = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, refuse, SeccompAction::Allow, machine)?.try_into()?)
}
