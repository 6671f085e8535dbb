//! How much memory the process holds, and how much it may have.

use std::fs;
use std::sync::OnceLock;

/// Where the system does not say how much memory there is.
const FALLBACK: u64 = 4 << 30;

/// Three quarters of what the machine and the control group allow.
pub(crate) fn default_memory_limit() -> u64 {
    let machine = fs::read_to_string("/proc/meminfo").ok().and_then(|text| field(&text, "MemTotal:"));
    let allowed = machine.map(|kib| kib << 10).into_iter().chain(control_group_limits()).min();
    allowed.map_or(FALLBACK, |bytes| bytes / 4 * 3)
}

/// Resident bytes, or 0 where the system does not say.
pub(crate) fn memory_in_use() -> u64 {
    usage().map_or(0, |usage| usage.resident)
}

/// What would be left after `more` further bytes, or else the limit that they pass: the given one, or one set by `ulimit`.
pub(super) fn room(more: u64, limit: u64) -> Result<u64, u64> {
    static ULIMITS: OnceLock<[Option<u64>; 2]> = OnceLock::new();
    let [data, address_space] = *ULIMITS.get_or_init(|| {
        let text = fs::read_to_string("/proc/self/limits").unwrap_or_default();
        ["Max data size", "Max address space"].map(|name| field(&text, name).map(|bytes| bytes / 4 * 3))
    });
    let usage = usage().unwrap_or_default();
    [(usage.resident, Some(limit)), (usage.data, data), (usage.mapped, address_space)]
        .into_iter()
        .filter_map(|(used, limit)| Some((used.saturating_add(more), limit?)))
        .try_fold(u64::MAX, |least, (used, limit)| Ok(least.min(limit.checked_sub(used).ok_or(limit)?)))
}

#[derive(Default)]
struct Usage {
    resident: u64,
    data: u64,
    mapped: u64,
}

fn usage() -> Option<Usage> {
    let text = fs::read_to_string("/proc/self/status").ok()?;
    let bytes = |name| field(&text, name).map(|kib| kib << 10);
    Some(Usage { resident: bytes("VmRSS:")?, data: bytes("VmData:")?, mapped: bytes("VmSize:")? })
}

/// The limits of this process's control group and of those above it, in either version.
fn control_group_limits() -> Vec<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut limits = Vec::new();
    for line in groups.lines() {
        let (root, file, path) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => ("/sys/fs/cgroup", "memory.max", path),
            [_, "memory", path] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", path),
            _ => continue,
        };
        for group in std::path::Path::new(path).ancestors() {
            let text = fs::read_to_string(format!("{root}{}/{file}", group.display()));
            limits.extend(text.ok().and_then(|text| text.trim().parse::<u64>().ok()));
        }
    }
    limits
}

/// The number that follows `name` at the start of a line.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}
