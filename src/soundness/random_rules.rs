//! Rulesets drawn at random, most of them near the edge of what some shortcut allows.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

pub fn ruleset(rng: &mut ChaCha8Rng) -> String {
    let kind =
        ["grid", "grid", "grid", "strip", "strip", "graph", "graph", "heaps", "heaps", "row"].choose(rng).unwrap();
    let mut text = format!("ruleset random {{\n  board {kind}\n");
    let moves = if matches!(*kind, "heaps" | "row") { "<heap move>" } else { "<board move>" };
    if moves == "<board move>" {
        text += "  vertex empty \".\", wall \"#\", blue \"x\" of Left, red \"o\" of Right<more pieces>\n<extra>";
    }
    text += if *kind == "graph" { "  edge free, dark of Left, light of Right, gone\n" } else { "" };
    for index in 0..*[1, 1, 1, 2, 2, 3].choose(rng).unwrap() {
        text += &format!("  move m{index}{moves}\n");
    }
    expand(&(text + "<conventions>}\n"), *kind == "graph", rng)
}

/// Rulesets whose moves cover a few empty cells.
pub fn tiles(rng: &mut ChaCha8Rng) -> String {
    let moves = (0..*[1, 1, 2, 3].choose(rng).unwrap()).map(|index| format!("  move m{index}<tile move>\n"));
    let moves: String = moves.collect();
    expand(&format!("ruleset tiles {{\n  board grid\n  vertex empty \".\", wall \"#\"\n{moves}}}\n"), false, rng)
}

/// Replaces each `<name>` by one of its alternatives.
fn expand(template: &str, on_graph: bool, rng: &mut ChaCha8Rng) -> String {
    let mut text = template.to_owned();
    while let Some((start, end)) = placeholder(&text) {
        let choice = *alternatives(&text[start + 1..end], on_graph).choose(rng).unwrap();
        text.replace_range(start..=end, choice);
    }
    text
}

fn placeholder(text: &str) -> Option<(usize, usize)> {
    let start = text
        .match_indices('<')
        .map(|(start, _)| start)
        .find(|start| text[start + 1..].starts_with(char::is_alphabetic))?;
    Some((start, start + text[start..].find('>')?))
}

fn alternatives(name: &str, on_graph: bool) -> &'static [&'static str] {
    match (name, on_graph) {
        ("more pieces", _) => &["", "", "", ", green \"e\""],
        ("for", _) => &["", "", "", "", " for Left", " for Right"],
        ("piece", _) => &["empty", "own", "opponent", "own", "opponent", "wall", "blue", "red"],
        ("stone", _) => &["own", "own", "opponent", "wall", "wall", "blue"],
        ("pieces", _) => &["<piece>", "<piece>", "<piece>", "<piece> | <piece>"],
        ("fixed", _) => &["empty", "wall", "blue", "red", "blue | red", "empty | blue"],
        ("small", _) => &["0", "1", "1", "2", "2", "3"],
        ("direction", _) => &["east", "east", "west", "south", "north", "east + south", "2 * east"],
        ("directions", _) => &[
            "<direction>",
            "orthogonal",
            "orthogonal",
            "[east, west]",
            "[south, east]",
            "compass",
            "east for Left, west for Right",
            "south for Left, east for Right",
            "<direction> for Left, <direction> for Right",
        ],
        ("forward", _) => &["east for Left, west for Right", "[east, south]", "east"],
        ("pattern", _) => &[
            "empty empty -> <stone> <stone>",
            "empty <pieces> -> <stone> _",
            "<pieces> empty <pieces> -> _ <stone> _",
            "empty empty empty -> wall <piece> wall",
            "own opponent -> <piece> own",
            "own opponent empty -> empty empty own",
            "own empty -> wall <stone>",
            "empty <piece> empty -> <stone> empty <stone>",
            "empty _ -> wall wall",
            "<pieces> <pieces> -> <piece> <piece>",
        ],
        ("tile move", _) => &[
            " along south for Left, east for Right: <line>",
            " along south for Left, east for Right: <line>",
            "<for> along <directions>: <line>",
            "(v: empty) { let d = south for Left, east for Right; let e = east for Left, south for Right; <lay> }",
            "(v: empty, d in orthogonal)<for> { let e = <direction>; <lay> }",
        ],
        ("line", _) => &[
            "empty empty -> wall wall",
            "empty empty -> wall wall",
            "empty empty empty -> wall wall wall",
            "empty _ empty -> wall _ wall",
            "empty empty -> wall _",
            "empty -> wall",
        ],
        ("lay", _) => &["let tile = [v, <bend>]; require all tile is empty; tile := wall"],
        ("bend", _) => &["v + d", "v + d, v + e", "v + d + e", "v + d, v + d + d + e", "v + d, v + d + e, v + e"],
        ("board move", false) => &[
            "<for> along <directions>: <pattern>",
            "<for> along <directions>: <pattern>",
            "<for> along <directions>: <pattern>",
            "<for> along <forward>: own <pieces> -> empty own",
            "<vertex move>",
            "<vertex move>",
            "<vertex move>",
            "(v: own)<for> { shift [v] ++ run(v, west, <pieces>) by west }",
            "(v: own, d in orthogonal) { repeat { at v along d: own <pieces> -> wall own; next v = v + d } }",
        ],
        ("board move", true) => &[
            "<vertex move>",
            "<vertex move>",
            "<vertex move>",
            "(e: free)<for> { <edge guard>e := <edge piece> }",
            "(e: own | free in edges) { e := gone; <edge effect> }",
            "(e: edge)<for> { require all ends(e) is empty; ends(e) := <stone> }",
        ],
        ("edge piece", _) => &["own", "gone"],
        ("edge guard", _) => {
            &["", "forbid any edges_at(tail(e)) is <edge piece>; ", "forbid head(e) in joined([tail(e)], own); "]
        }
        ("edge effect", _) => &["", "edges_at(head(e)) := gone", "floating(free | dark | light, <fixed>) := gone"],
        ("vertex move", _) => &[
            "(v: empty)<for> { <guard>v := <stone> }",
            "(v: empty)<for> { forbid any <near> is <stone>; v := <stone> }",
            "(v: empty)<for> { <guard>v := <stone>; <effect> }",
            "(v: empty) { v := <stone>; <guard> }",
            "(v: own, u: <pieces> in <near>)<for> { <guard>v := wall; u := <stone> }",
            "(v: empty) { [v] ++ <near> := wall }",
        ],
        ("near", false) => &[
            "neighbours(v)",
            "neighbours(v)",
            "beyond(v, <direction>)",
            "run(v, <direction>, <pieces>)",
            "rays(v, orthogonal, empty)",
            "<anywhere near>",
        ],
        ("near" | "anywhere near", _) => &[
            "neighbours(v)",
            "neighbours(v)",
            "adjacent(v)",
            "at_distance(v, 2)",
            "group(v)",
            "connected(adjacent(v), <pieces>)",
        ],
        ("guard", _) => &["", "require <test>; ", "forbid <test>; ", "forbid <test> and <test>; "],
        ("test", _) => &[
            "any <near> is <pieces>",
            "any <near> is <pieces>",
            "(all u in <near>: u is not <piece>)",
            "count(<near> with <pieces>) > <small>",
            "even(count(<near> with <pieces>))",
            "index(v) == <small>",
            "any captives(<fixed>, empty)",
            "(any u in <near>: u is piece(v))",
            "count(vertices with <piece>) <= <small>",
            "2 / count(<near> with <pieces>) > 0",
        ],
        ("effect", _) => &[
            "<near> := wall",
            "<near> with <pieces> := <stone>",
            "for u in <near> with <pieces> { if <test> { u := wall } }",
            "if <test> { v := wall } else { <near> with empty := own }",
            "either { v := wall } or { choose u: empty in <near>; u := <stone> }",
            "if <test> { again }",
            "entail <near>",
        ],
        ("extra", _) => &[
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "  settle capture { captives(<fixed>, empty) := wall }\n",
            "  settle crowd { for v in vertices with blue { if any neighbours(v) is red { v := wall } } }\n",
            "  <ending> goal<for>: any v in vertices with own: <test>\n",
        ],
        ("ending", _) => &["win", "lose"],
        ("heap move", _) => &[
            "(h: heap, n in [<small> + 1, <small> + 3]) { require h >= n; h := h - n }",
            "(h: heap) { require h > <small> + 1; h := h - 1 }",
            "(h: heap, sizes in partitions(h - <small>, <parts>))<rare for> { <heap guard>replace h by sizes }",
            "(h: heap, sizes in compositions(h - 1 - <small>, <parts>)) { replace h by sizes }",
            "(h: heap, a in <small>..h - 2 - <small>) { replace h by [a, h - 1 - a] }",
            "(h: heap, n in 1..h)<rare for> { <heap guard>h := h - n }",
            "(h: heap, n in 0..h - 1) { h := n }",
            "(h: heap, g: heap) { require g > 0 and h > g; h := h - g }",
        ],
        ("parts", _) => &["1", "2", "2", "2", "3"],
        ("rare for", _) => &["", "", "", "<for>"],
        ("heap guard", _) => {
            &["", "", "", "", "forbid h == 4; ", "require h > 2; ", "require odd(h); ", "require count(heaps) <= 2; "]
        }
        ("conventions", _) => &["", "", "", "", "<play><sum><pass>", "<play><sum><pass>"],
        ("play", _) => &["", "", "  play misere\n", "  play misere\n", "  play bidding\n", "  draw by repetition\n"],
        ("sum", _) => &["", "", "  sum conjunctive\n", "  sum selective\n"],
        ("pass", _) => &["", "", "  pass <times>, <scope>, <last>\n"],
        ("times", _) => &["once", "twice", "once each", "once for Left"],
        ("scope", _) => &["shared", "per part"],
        ("last", _) => &["anytime", "not last"],
        _ => panic!("no alternatives for <{name}>"),
    }
}
