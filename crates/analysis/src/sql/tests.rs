use super::*;

fn each(expected: Summary, texts: &[&str]) {
    let wrong: Vec<_> = texts.iter().filter(|text| analyse(text) != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
}

#[test]
fn reads() {
    each(
        Summary { read_only: true, ..Summary::default() },
        &[
            "select updated_at, deleted_at from orders;",
            "\u{feff}SELECT 1;\r\nSELECT 2;;",
            "SELECT count(*) FROM audit WHERE action = 'DELETE; DROP TABLE x'",
            "-- DROP TABLE x;\nSELECT id FROM carts /* ; TRUNCATE carts */",
            "# old; DROP TABLE x\nSELECT `drop` FROM `table`",
            r"SELECT 'it\'s; DROP TABLE x'",
            r"SELECT * FROM files WHERE folder = 'C:\'",
            "SELECT $$; DROP DATABASE x; $$",
            "SELECT truncate(price, 2), data->>'a', total::numeric(10, 2) FROM orders WHERE id = $1",
            "WITH big(n) AS (SELECT max(total) FROM orders) SELECT * FROM big, generate_series(1, 3)",
            "EXPLAIN ANALYZE SELECT * FROM orders",
            "SELECT TOP 5 * FROM [dbo].[orders]",
            "SHOW CREATE TABLE orders",
            "show tables; describe shop.orders",
            "PRAGMA table_info(orders); PRAGMA main.journal_mode",
            "BEGIN READ ONLY; SELECT 1; ROLLBACK",
        ],
    );
}

#[test]
fn writes_that_destroy_nothing() {
    each(
        Summary::default(),
        &[
            "",
            "hello there",
            "SELECT 'open",
            "DELETE FROM orders WHERE id = 7",
            "DELETE FROM orders WHERE 1=1 AND id = 7",
            "DELETE o FROM orders o JOIN gone g ON g.id = o.id",
            "WITH gone AS (DELETE FROM carts WHERE abandoned RETURNING id) SELECT count(*) FROM gone",
            "SELECT * INTO backup FROM orders",
            "SELECT setval('ids', 1)",
            "SELECT * FROM purge_orders()",
            "SELECT mine.count(1)",
            "SELECT * FROM orders FOR UPDATE",
            "SELECT 1 /*! , sleep(9) */",
            "PRAGMA journal_mode=WAL",
            "PRAGMA user_version(3)",
            "INSERT INTO notes VALUES ('DROP TABLE notes')",
            "EXEC add_note 'DROP TABLE notes'",
            "GRANT DELETE, TRUNCATE ON orders TO app",
            "EXPLAIN DELETE FROM orders",
            "ALTER TABLE orders DROP CONSTRAINT one, ALTER note DROP NOT NULL",
            "CREATE TEMP TABLE t AS SELECT 1; TRUNCATE t; DROP TABLE IF EXISTS t",
            "DROP TABLE pg_temp.t",
            "ALTER PUBLICATION feed DROP TABLE orders",
            "CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)",
            "CREATE FUNCTION f() RETURNS void AS $x$ DELETE FROM a; DROP TABLE b; $x$ LANGUAGE sql",
            "DROP TEMPORARY TABLE scratch",
            "COMMIT",
        ],
    );
}

#[test]
fn destroyed_tables() {
    each(
        Summary { destroys_table: true, ..Summary::default() },
        &[
            "drop/**/table if exists orders",
            "DROP SCHEMA public CASCADE",
            "ALTER TABLE orders DROP COLUMN note",
            "ALTER TABLE orders ADD a int, DROP note",
            "DROP TABLE t; CREATE TEMP TABLE t (a int)",
            "CREATE TEMP TABLE t (a int); DROP TABLE t, orders",
            "CREATE TEMP TABLE t (a int); DROP TABLE t; DROP TABLE t",
            "SELECT 1; TRUNCATE \"carts\";",
            "not sql at all (; truncate table carts",
            "DELETE FROM orders",
            "DELETE orders",
            "DELETE FROM orders -- WHERE id = 7",
            "DELETE FROM orders WHERE 1 = 1",
            "DELETE FROM orders; SELECT 1 WHERE a",
            "WITH gone AS (DELETE FROM carts RETURNING id) SELECT * FROM gone WHERE id > 1",
            "WITH a AS (SELECT 1 WHERE b) DELETE FROM carts",
            "EXPLAIN ANALYZE DELETE FROM orders",
            "SELECT 1 DROP TABLE orders",
            "/*!50000 DROP TABLE orders */",
            r"SELECT 'a\'; DROP TABLE orders; -- '",
            "DO $$ BEGIN EXECUTE 'DROP TABLE ' || name; END $$",
            "EXEC('TRUNCATE TABLE orders')",
            "DROP TABLE orders; SELECT 'open",
        ],
    );
}

#[test]
fn dropped_databases() {
    each(
        Summary { drops_database: true, ..Summary::default() },
        &["DROP DATABASE shop", "\\c other\ndrop\ndatabase a"],
    );
}

#[test]
fn huge_and_deep_text_is_a_write_whose_dangers_are_still_found() {
    for filler in ["(", "1+", "NOT ", "SELECT 1 UNION ", "/*", "CASE WHEN ", "$a", "# "] {
        let summary = analyse(&format!("DROP TABLE a; SELECT {} 1", filler.repeat(100_000)));
        assert!(summary.destroys_table && !summary.read_only, "{filler}");
    }
    assert!(!analyse(&format!("SELECT {}1", "1+".repeat(100_000))).read_only);
    assert!(analyse(&format!("SELECT {}1", "1+".repeat(1990))).read_only);
}
