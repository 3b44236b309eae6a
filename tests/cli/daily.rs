//! `daily`.

use crate::support::{CURVE, Ran, TestDir};

#[test]
fn a_date_has_one_level_in_any_time_zone_alone_or_in_a_pack() {
    let dir = TestDir::with_curve(&format!("{CURVE}[daily]\nsunday = 'harder'\n"));
    dir.run("daily curve.toml --date 2027-01-02 --through 2027-01-04").exits(0);
    let pack = dir.levels("generated/daily");
    assert_eq!(Vec::from_iter(pack.iter().map(|entry| &entry["stage"])), ["easy", "harder", "easy"]);
    assert_ne!(pack[0]["level"], pack[2]["level"]);
    assert!(dir.read("generated/daily/levelCatalog.ts").contains("2027-01-03"));
    for zone in ["Pacific/Kiritimati", "America/Adak"] {
        let mut entry =
            Ran::of(dir.command("daily curve.toml --date 2027-01-03 --json --no-cache").env("TZ", zone))
                .json()
                .remove(0);
        entry["number"] = 2.into();
        assert_eq!(entry, pack[1]);
    }
    dir.run("daily curve.toml --date 2027-01-02 --through 2027-01-01").exits(3);
    dir.run("daily curve.toml --date 2027-01-02 --out generated").exits(3).complains("would replace");
}
