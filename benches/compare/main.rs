//! Runs `cgt` beside its peers, checks that the answers agree, and prints the ratios.
//!
//! `cargo bench` runs every table; `cargo bench -- cram octal` runs those two.

mod measure;
mod peers;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::ExitCode;

use cgt_lang::Value;
use measure::{Run, by_turns, median, run};
use serde_json::Value as Json;

const CGT: &str = env!("CARGO_BIN_EXE_cgt");

/// A table prints itself, and returns whether its targets are met. A wrong answer panics.
type Table = fn() -> bool;

const TABLES: [(&str, Table); 8] = [
    ("regular", regular),
    ("irregular", irregular),
    ("sweep", sweep),
    ("cram", cram),
    ("octal", octal),
    ("threads", threads),
    ("large", large),
    ("start", start),
];

fn main() -> ExitCode {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if let Some(unknown) = chosen.iter().find(|name| TABLES.iter().all(|(known, _)| known != name)) {
        eprintln!("there is no table `{unknown}`; they are {:?}", TABLES.map(|(name, _)| name));
        return ExitCode::from(2);
    }
    let mut missed: Vec<&str> = Vec::new();
    for (name, table) in TABLES.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name)) {
        println!("\n## {name}\n");
        missed.extend((!table()).then_some(*name));
    }
    println!("\nAll answers agree. Tables with a missed target: {missed:?}");
    ExitCode::from(u8::from(!missed.is_empty()))
}

fn solve(arguments: &[&str], threads: &str) -> Run {
    run(CGT, &[&["solve"], arguments, &["--json", "--threads", threads]].concat(), None)
}

fn heading(columns: &str) {
    println!("| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

fn agree(ours: &Json, theirs: &Json) {
    for key in ["value", "temperature", "mean"].into_iter().filter(|key| theirs.get(key).is_some()) {
        let [ours, theirs] =
            [ours, theirs].map(|answer| answer[key].as_str().expect("an answer").parse::<Value>().expect("a value"));
        assert_eq!(ours, theirs, "the {key} differs");
    }
}

/// Each row beside the `cgt` crate. Returns the ratios, and whether our memory was never the higher.
fn beside_the_crate(rows: &[(&str, &str)]) -> (Vec<f64>, bool) {
    heading("Position | Peer (s) | Ours (ms) | Ratio | Peer (MiB) | Ours (MiB)");
    let (peer, mut lean) = (peers::cgt_crate(), true);
    let ratios = rows.iter().map(|&(ruleset, position)| {
        let ours = |_| solve(&[ruleset, position], "1");
        let before = [0; 4].map(ours);
        // The peer is not made to write out a long form.
        let quiet = before[0].json()["value"].as_str().is_none_or(|value| value.len() > 10_000).then_some("--quiet");
        let theirs = run(&peer, &[quiet.as_slice(), &[ruleset, position]].concat(), None);
        let ours = median(before.into_iter().chain([0; 3].map(ours)));
        agree(&ours.json(), &theirs.json());
        lean &= ours.mebibytes <= theirs.mebibytes;
        let (name, ratio) = (position.replace('|', "\\|"), theirs.cpu / ours.cpu);
        println!(
            "| {ruleset} `{name}` | {:.2} | {:.1} | {ratio:.0}x | {} | {} |",
            theirs.cpu,
            ours.cpu * 1e3,
            theirs.mebibytes,
            ours.mebibytes
        );
        ratio
    });
    let ratios: Vec<f64> = ratios.collect();
    println!("\nGeometric mean: {:.0}x", geometric_mean(&ratios));
    (ratios, lean)
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn regular() -> bool {
    let (ratios, lean) = beside_the_crate(&[
        ("domineering", "5x5"),
        ("domineering", "2x16"),
        ("domineering", "3x9"),
        ("snort", "grid(4,4)"),
        ("snort", "path(18)"),
        ("snort", "cycle(20)"),
        ("col", "grid(4,4)"),
        ("toads-and-frogs", "TTTTT.....FFFFF"),
        ("amazons", "x.....|.....o"),
        ("amazons", "x...|....|...o"),
        ("konane", "xoxoxo|ox..ox|xoxoxo|oxoxox"),
        ("fission", "......|......|..x...|......|......"),
    ]);
    lean && geometric_mean(&ratios) >= 100.0 && ratios.iter().all(|&ratio| ratio >= 20.0)
}

/// Boards with no symmetry, and random graphs. Each of the first seven is the first random draw that the peer found
/// about as hard as the regular rows. The others are smaller.
fn irregular() -> bool {
    let (ratios, _) = beside_the_crate(&[
        ("domineering", "#......|.......|.#...#.|.....#.|#..#..."),
        ("snort", "g6:PC@GQ??cBC`EAWACo_?acAF?"),
        ("col", "g6:QGG??O?GAC??gGC?K?@eTBRO@A_"),
        ("amazons", ".x...|o..#.|..#.."),
        ("konane", "#ox.x|oxoxo|xoxo.|oxoxo|xoxox"),
        ("fission", "......|......|......|.x....|.#....|#.#..x"),
        ("toads-and-frogs", "TT..TT.TFFF.F..F"),
        ("domineering", "#.....|......|..#...|......|...###"),
        ("domineering", "##....#|.......|....#..|#......"),
        ("snort", "g6:O??_d_SGGSEy?Co???G_a"),
        ("col", "g6:PAE@?@bKA?O?KAGx??AA?dO?"),
        ("amazons", "x.#..|.....|##.o#"),
        ("konane", "xoxoxo|o.oxox|xox.xo|oxoxo#"),
        ("fission", ".....#|..x...|......|....x.|#....."),
        ("toads-and-frogs", "TTT.T.T...F.FFF"),
    ]);
    let (first, others) = ratios.split_at(7);
    println!("Of the first seven: {:.0}x. Of the others: {:.0}x.", geometric_mean(first), geometric_mean(others));
    geometric_mean(&ratios) >= 100.0
}

fn sweep() -> bool {
    let (peer, list) = (peers::cgt_crate(), peers::folder().join("sub-boards.txt"));
    let mut boards = BufWriter::new(File::create(&list).expect("room for the list"));
    for board in 0..1 << 20 {
        let row = |row: usize| (0..5).map(|column| ['.', '#'][board >> (5 * row + column) & 1]).collect::<String>();
        writeln!(boards, "{}", [0, 1, 2, 3].map(row).join("|")).expect("room for the list");
    }
    boards.flush().expect("room for the list");
    let ours = || run(CGT, &["sweep", "domineering", "-", "--json", "--threads", "1"], Some(&list));
    let [ours, theirs] = by_turns(1, ours, || run(&peer, &["domineering", "-"], Some(&list)));
    assert_eq!([&ours, &theirs].map(|run| run.rows().count()), [1 << 20; 2]);
    ours.rows().zip(theirs.rows()).for_each(|(ours, theirs)| agree(&ours, &theirs));
    heading("Rows | Peer (s) | Ours (s) | Ratio");
    println!(
        "| All 2^20 sub-boards of Domineering `4x5` | {:.2} | {:.2} | {:.1}x |",
        theirs.cpu,
        ours.cpu,
        theirs.cpu / ours.cpu
    );
    ours.cpu * 4.0 < theirs.cpu
}

fn cram() -> bool {
    heading("Cram | `igsolve` (s) | Ours (s) | Ratio");
    let peer = peers::installed("igsolve");
    let rows = [("5", "6"), ("4", "9"), ("5", "7"), ("5", "8")].map(|(rows, columns)| {
        let ours = || solve(&["cram", &format!("{rows}x{columns}")], "1");
        let theirs = || run(&peer, &["--tt", "hash-map", "cram", "--rows", rows, "--cols", columns], None);
        let [ours, theirs] = by_turns(if columns == "8" { 3 } else { 7 }, ours, theirs);
        agree(
            &ours.json(),
            &serde_json::json!({ "value": format!("*{}", theirs.word_after("Nimber of initial position:")) }),
        );
        println!("| `{rows}x{columns}` | {:.2} | {:.2} | {:.2}x |", theirs.cpu, ours.cpu, theirs.cpu / ours.cpu);
        ours.cpu <= theirs.cpu
    });
    rows.into_iter().all(|met| met)
}

fn octal() -> bool {
    let peer = peers::installed("ogsolve");
    let ours = || solve(&["octal", "700000", "--set", "code=0.56", "--explain"], "1");
    let [ours, theirs] = by_turns(5, ours, || run(&peer, &["-m", "rc2", "-n", "700000", "0.56"], None));
    agree(&ours.json(), &serde_json::json!({ "value": format!("*{}", theirs.word_after("nimber of 700000:")) }));
    assert!(ours.output().contains("period 144 from heap 326640"), "the period is not proved");
    heading("Octal 0.56 | `ogsolve` (s) | Ours (s) | Ratio");
    println!(
        "| To heap 700,000, proving period 144 from heap 326,640 | {:.2} | {:.2} | {:.2}x |",
        theirs.cpu,
        ours.cpu,
        theirs.cpu / ours.cpu
    );
    ours.cpu <= 2.0 * theirs.cpu
}

/// Two separate one-thread runs at once show the most that this machine's second core can add.
fn threads() -> bool {
    heading("Solve | One thread (s) | Two (s) | Gain | Gain of two processes");
    let solves: [&[&str]; 11] = [
        &["domineering", "5x8"],
        &["domineering", "4x10"],
        &["snort", "path(29)"],
        &["snort", "path(30)"],
        &["amazons", "x...|....|....|...o"],
        &["snort", "grid(5,5)", "--only", "temperature"],
        &["domineering", "6x9", "--only", "outcome"],
        &["domineering", "6x10", "--only", "outcome"],
        &["clobber", "xoxoxo|oxoxox|xoxoxo|oxoxox", "--only", "outcome"],
        &["cram", "5x8"],
        &["cram", "4x11"],
    ];
    let gains = solves.map(|arguments| {
        let [one, two] = by_turns(3, || solve(arguments, "1"), || solve(arguments, "2"));
        let pair = std::thread::scope(|scope| {
            scope.spawn(|| solve(arguments, "1"));
            solve(arguments, "1")
        });
        let [first, second] = [&one, &two].map(|run| {
            let mut answer = run.json();
            answer["stats"].take();
            answer
        });
        assert_eq!(first, second);
        let name = arguments.join(" ").replace('|', "\\|");
        let (gain, most) = (one.wall / two.wall, 2.0 * one.wall / pair.wall);
        println!("| `{name}` | {:.1} | {:.1} | {gain:.2}x | {most:.2}x |", one.wall, two.wall);
        gain
    });
    gains.into_iter().all(|gain| gain >= 1.6)
}

/// Out of the peer's reach. Where a result is published, it is checked.
fn large() -> bool {
    heading("Solve, two threads | Result | Wall (s) | MiB | Positions");
    let solves: [(&[&str], &str, Option<&str>); 7] = [
        (&["domineering", "5x6"], "value", Some("-3/2")),
        (&["domineering", "6x6", "--only", "temperature"], "temperature", None),
        (&["domineering", "8x8", "--only", "outcome"], "outcome", Some("N")),
        (&["snort", "grid(5,5)", "--only", "temperature"], "temperature", None),
        (&["snort", "path(30)"], "value_digest", None),
        (&["col", "grid(5,5)"], "value", None),
        (&["clobber", "xoxox|oxoxo|xoxox|oxoxo", "--only", "outcome"], "outcome", None),
    ];
    let rows = solves.map(|(arguments, key, published)| {
        let ours = solve(arguments, "2");
        let answer = ours.json();
        let (result, name) = (answer[key].as_str().expect("an answer"), arguments.join(" ").replace('|', "\\|"));
        assert!(published.is_none_or(|published| published == result), "{name} gives {result}");
        println!(
            "| `{name}` | {key} `{result}` | {:.2} | {} | {} |",
            ours.wall, ours.mebibytes, answer["stats"]["solved"]
        );
        ours.wall <= 60.0 && ours.mebibytes < 8192
    });
    rows.into_iter().all(|met| met)
}

fn start() -> bool {
    let small = median((0..21).map(|_| run(CGT, &["solve", "domineering", "2x3"], None)));
    println!("`cgt solve domineering 2x3` takes {:.1} ms from start to exit.", small.wall * 1e3);
    small.wall <= 0.02
}
