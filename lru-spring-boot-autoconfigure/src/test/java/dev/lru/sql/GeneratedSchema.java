package dev.lru.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Three random tables, each the parent of the next, with random statements on their few rows. */
final class GeneratedSchema {

    record Sql(String text, Object... arguments) {
        @Override
        public String toString() {
            return text + " " + List.of(arguments);
        }
    }

    private static final int TABLES = 3;
    private static final int ROWS = 6;

    private final Server server;
    private final String prefix;
    private final boolean uuids;

    GeneratedSchema(Server server, String prefix, boolean uuids) {
        this.server = server;
        this.prefix = prefix;
        this.uuids = uuids;
    }

    List<String> definitions(Random random) {
        String key = uuids ? "uuid" : pick(random, "int", "bigint");
        List<String> all = new ArrayList<>();
        all.add("create table %slog (what int, row_id %s)".formatted(prefix, key));
        for (int i = 0; i < TABLES; i++) {
            String constraint = i == 0 || random.nextInt(4) == 0
                    ? ""
                    : ", foreign key (up_id) references %s (id) on delete %s on update cascade"
                            .formatted(table(i - 1), pick(random, "cascade", "set null", "no action"));
            all.add("create table %s (id %s primary key, up_id %s, side_id %s default %s, n int%s)"
                    .formatted(table(i), key, key, key, literal(key(1)), constraint));
            if (server != Server.H2 && random.nextBoolean()) {
                all.addAll(trigger(random, i));
            }
        }
        all.add("create view %sview as select id, up_id, n from %s where n < 5".formatted(prefix, table(1)));
        String count = "select count(*) from " + table(2) + " where up_id = k";
        String bump = "update " + table(1) + " set n = n + 1 where id = k";
        if (server == Server.POSTGRESQL) {
            all.add("create function %scount(k %s) returns bigint language sql as '%s'".formatted(prefix, key, count));
            all.add("create procedure %sbump(k %s) language sql as '%s'".formatted(prefix, key, bump));
        } else if (server == Server.MARIADB) {
            all.add("create function %scount(k %s) returns bigint return (%s)".formatted(prefix, key, count));
            all.add("create procedure %sbump(k %s) %s".formatted(prefix, key, bump));
        }
        return all;
    }

    private List<String> trigger(Random random, int i) {
        String set = server == Server.POSTGRESQL ? "" : "set ";
        String body = pick(
                random,
                set + "new.n = new.n + 1",
                set + "new.side_id = new.up_id",
                "insert into " + prefix + "log values (new.n, new.id)",
                "update " + table((i + 1) % TABLES) + " set n = 3 where side_id = new.id");
        String head = "create trigger %s_t %s %s on %s for each row "
                .formatted(
                        table(i),
                        body.startsWith("update") ? "after" : "before",
                        body.startsWith("update") ? "insert" : pick(random, "insert", "update"),
                        table(i));
        return server == Server.MARIADB
                ? List.of(head + body)
                : List.of(
                        "create function %s_f() returns trigger language plpgsql as $$begin %s; return new; end$$"
                                .formatted(table(i), body),
                        head + "execute function " + table(i) + "_f()");
    }

    Sql read(Random random) {
        return fill(
                random,
                pick(
                        random,
                        "select * from T where id = ?",
                        "select n from T where id = ?",
                        "select count(*) from T where id = ?",
                        "select id, n from T where id = ? and n < 5",
                        "select id, n from T where id in (?, ?) order by id",
                        "select * from T where up_id = ? order by id",
                        "select id, n from T where side_id = ? order by id",
                        "select id, n from T where up_id in (?, ?) order by id",
                        "select id from T where up_id = ? and n < 5 order by id",
                        "select id from T where up_id = ? order by n, id limit 1 offset 1",
                        "select n from T where up_id = ? order by n",
                        "select sum(n) from T where up_id = ?",
                        "select id from T where up_id = ? or side_id = ? order by id",
                        "select id from T where not up_id = ? order by id",
                        "select id from T where n between 2 and 6 and side_id = ? order by id",
                        "select c.id, p.id, p.n from C c left join P p on p.id = c.up_id where c.id = ?",
                        "select c.id, p.id, p.n from C c join P p on p.id = c.side_id where c.id = ?",
                        "select c.id, p.id, p.n from C c left join P p on p.id = c.side_id where c.up_id = ? order by c.id",
                        "select c.id, p.id, p.n from C c join P p on p.id = c.side_id where c.up_id = ? order by c.id",
                        "select c.id, p.id from C c left join P p on p.id = c.side_id where p.n < 5 order by c.id",
                        "select c.id, p.id from C c left join P p on p.id = c.side_id order by p.n, c.id limit 2",
                        "select c.id, p.id, p.n from C c left join P p on p.id = c.side_id order by c.id limit 2 offset 1",
                        "select p.id, c.id, c.n from P p left join C c on p.id = c.up_id where p.id = ? order by c.id",
                        "select p.id, c.id from P p left join C c on p.id = c.up_id and c.n < 5 where p.id = ? order by c.id",
                        "select p.n, c.id from P p join C c on c.up_id = p.id where c.side_id = ? order by c.id",
                        "select c.id, p.id, t.id, t.n from C c left join P p on p.id = c.up_id left join T t on t.id = p.side_id where c.id = ?",
                        "select c.id, p.id, t.id from C c join P p on p.id = c.side_id join T t on t.id = p.side_id order by c.id",
                        "select id from P where id in (select up_id from C where n < 5) order by id",
                        "with x as (select up_id from C) select count(*) from x, P p where x.up_id = p.id",
                        "select * from " + prefix + "view where up_id = ? order by id",
                        "select count(*) from " + prefix + "log where row_id = ?",
                        server == Server.H2 ? "select max(n) from T" : "select " + prefix + "count(?)"));
    }

    Sql write(Random random) {
        return fill(
                random,
                pick(
                        random,
                        "insert into T (id, up_id, side_id, n) values (?, ?, ?, #)",
                        "insert into T (id, up_id, side_id, n) values (?, ?, ?, #)",
                        "insert into T values (?, ?, null, #)",
                        "insert into T (id, n) values (?, #)",
                        "insert into T (n, id, up_id) values (#, ?, ?), (#, ?, null)",
                        "insert into C (id, up_id, n) select ?, id, # from P where id = ?",
                        "update T set n = # where id = ?",
                        "update T set n = # where id = ?",
                        "update T set up_id = ? where id = ?",
                        "update T set side_id = ?, n = # where id in (?, ?)",
                        "update T set up_id = null where id = ?",
                        "update T set side_id = up_id where id = ?",
                        "update T set id = ? where id = ?",
                        "update T set n = # where up_id = ?",
                        "update T set side_id = ? where id = ? or n = #",
                        "update C set n = (select count(*) from P) where id = ?",
                        "delete from T where id = ?",
                        "delete from T where side_id = ? and n = #",
                        "delete from " + prefix + "log where row_id = ?",
                        switch (server) {
                            case POSTGRESQL ->
                                pick(
                                        random,
                                        "with gone as (delete from C where id = ? returning n) update P set n = (select count(*) from gone) where id = ?",
                                        "insert into T (id, n) values (?, #) on conflict (id) do update set side_id = excluded.id",
                                        "update " + prefix + "view set n = # where id = ?",
                                        "update C set n = # where id = ?; update P set n = # where id = ?",
                                        "call " + prefix + "bump(?)");
                            case MARIADB ->
                                pick(
                                        random,
                                        "update C c join P p on p.id = c.up_id set c.n = #, p.n = # where c.id = ?",
                                        "insert into T (id, n) values (?, #) on duplicate key update side_id = id",
                                        "replace into T (id, n) values (?, #)",
                                        "delete c from C c join P p on p.id = c.up_id where p.id = ? and c.n < 3",
                                        "call " + prefix + "bump(?)");
                            case H2 -> "merge into T (id, n) key (id) values (?, #)";
                        }));
    }

    /** T is any table, and C the child of P. A mark is a key, bound or inlined, and # a small number. */
    private Sql fill(Random random, String form) {
        int child = 1 + random.nextInt(TABLES - 1);
        String named = form.replaceAll("\\bT\\b", table(random.nextInt(TABLES)))
                .replaceAll("\\bC\\b", table(child))
                .replaceAll("\\bP\\b", table(child - 1));
        boolean inlines = random.nextInt(4) == 0;
        StringBuilder text = new StringBuilder();
        List<Object> arguments = new ArrayList<>();
        for (char next : named.toCharArray()) {
            Object key = key(1 + random.nextInt(ROWS));
            text.append(
                    next == '#' ? String.valueOf(random.nextInt(10)) : next == '?' && inlines ? literal(key) : next);
            if (next == '?' && !inlines) {
                arguments.add(key);
            }
        }
        return new Sql(text.toString(), arguments.toArray());
    }

    private Object key(int number) {
        return uuids ? UUID.fromString("00000000-0000-4000-8000-00000000000" + number) : (Object) number;
    }

    private static String literal(Object key) {
        return key instanceof UUID ? "'" + key + "'" : key.toString();
    }

    private String table(int index) {
        return prefix + index;
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
