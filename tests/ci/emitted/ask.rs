//! Answers the questions of answers.rs from emitted Rust. It is compiled with that code, and is no
//! module of the tests.

macro_rules! answer {
    ($pack:ident, $hint:expr, $on_date:expr) => {
        for line in std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap().lines() {
            let [kind, number, left, text] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let (number, left): (usize, u32) = (number.parse().unwrap(), left.parse().unwrap_or(0));
            let debug = match kind {
                "count" => format!("{:?}", $pack::COUNT),
                "stages" => format!("{:?}", $pack::STAGES),
                "all" => format!("{:?}", $pack::all().collect::<Vec<_>>()),
                "level" => format!("{:?}", $pack::level(number)),
                "date" => format!("{:?}", ($on_date)(text)),
                _ => format!("{:?}", ($hint)(number, text, left)),
            };
            match debug.strip_prefix("Move") {
                Some(mv) => println!(r#"{{"kind": "move", "move": {}}}"#, ask::json(mv)),
                None if kind == "hint" => println!(r#"{{"kind": "{}"}}"#, debug.to_lowercase()),
                None => println!("{}", ask::json(&debug)),
            }
        }
    };
}
pub(crate) use answer;

/// JSON from what `{:?}` wrote, which is the nearest that Rust has to reflection.
pub fn json(debug: &str) -> String {
    let (mut json, mut chars) = (String::new(), debug.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '(' | ')' => {}
            '"' => {
                json.push('"');
                while let Some(c) = chars.next().filter(|&c| c != '"') {
                    if c != '\\' {
                        json.push(c);
                    } else if chars.next_if_eq(&'u').is_some() {
                        let hex: String = chars.by_ref().skip(1).take_while(|&c| c != '}').collect();
                        json += &format!("\\u{hex:0>4}");
                    } else {
                        json.extend([c, chars.next().unwrap()]);
                    }
                }
                json.push('"');
            }
            c if c.is_alphanumeric() => {
                let mut word = c.to_string();
                word.extend(std::iter::from_fn(|| chars.next_if(|&c| c.is_alphanumeric() || c == '_')));
                match word.as_str() {
                    _ if chars.peek() == Some(&':') => json += &format!("{word:?}"),
                    "None" | "Null" => json += "null",
                    _ if c.is_uppercase() => {}
                    _ => json += &word,
                }
            }
            c => json.push(c),
        }
    }
    json
}
