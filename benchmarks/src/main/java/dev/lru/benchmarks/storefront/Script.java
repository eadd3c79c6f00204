package dev.lru.benchmarks.storefront;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * The requests for a trace, and the right answer to each after any number of writes. Each key of the trace is one
 * request about that product: 79% for its page, 15% for its category, 5% a search for its name's first word, and 1% a
 * write. Eight writes in ten change the price, one the category and one the name.
 */
final class Script {

    private static final int CATEGORIES = 256;
    private static final int WORDS = 500;

    /** @param write counts from 1, and is 0 for a read */
    record Request(String path, int write) {}

    final List<Request> requests = new ArrayList<>();

    private final Random random = new Random(12);
    private final Map<Long, Item> items = new HashMap<>();
    private final List<Object[]> firstRows = new ArrayList<>();

    /** The products that each page may show. */
    private final Map<String, Set<Item>> members = new HashMap<>();

    /** For each page, the hash of its text from each write that changed it. */
    private final Map<String, NavigableMap<Integer, Integer>> answers = new HashMap<>();

    private int writes;

    Script(long[] trace) {
        Arrays.stream(trace).distinct().forEach(this::stock);
        members.keySet().forEach(this::noteAnswer);
        for (long id : trace) {
            Item item = items.get(id);
            int kind = random.nextInt(100);
            requests.add(
                    kind == 99 ? write(item) : new Request(pagesOf(item).get(kind < 79 ? 0 : kind < 94 ? 1 : 2), 0));
        }
    }

    private void stock(long id) {
        Item item = new Item();
        item.id = id;
        item.categoryId = random.nextInt(CATEGORIES);
        item.name = newName(id);
        item.cents = 100 + random.nextInt(10_000);
        item.description = ("About " + id + ". ").repeat(25);
        items.put(id, item);
        firstRows.add(new Object[] {id, item.categoryId, item.name, item.cents, item.description});
        show(item);
    }

    private String newName(long id) {
        return "word" + (1000 + random.nextInt(WORDS)) + "-" + id;
    }

    private Request write(Item item) {
        List<String> before = pagesOf(item);
        before.forEach(page -> members.get(page).remove(item));
        String change = switch (random.nextInt(10)) {
            case 0 -> "/category/" + (item.categoryId = random.nextInt(CATEGORIES));
            case 1 -> "/name/" + (item.name = newName(item.id));
            default -> "/cents/" + ++item.cents;
        };
        show(item);
        writes++;
        Stream.concat(before.stream(), pagesOf(item).stream()).forEach(this::noteAnswer);
        return new Request("/items/" + item.id + change, writes);
    }

    private static List<String> pagesOf(Item item) {
        return List.of(
                "/items/" + item.id,
                "/categories/" + item.categoryId,
                "/search/" + item.name.substring(0, item.name.indexOf('-')));
    }

    private void show(Item item) {
        pagesOf(item)
                .forEach(page ->
                        members.computeIfAbsent(page, first -> new HashSet<>()).add(item));
    }

    private void noteAnswer(String page) {
        Object answer = page.startsWith("/items/")
                ? members.get(page).iterator().next().detail()
                : members.get(page).stream()
                        .sorted(Comparator.comparing(item -> item.name))
                        .limit(page.startsWith("/search/") ? Items.MOST_FOUND : Long.MAX_VALUE)
                        .map(Item::summary)
                        .toList();
        answers.computeIfAbsent(page, first -> new TreeMap<>())
                .put(writes, JsonMapper.shared().writeValueAsString(answer).hashCode());
    }

    /** Whether the page read like this at some time from the one write to the other. */
    boolean wasRight(String page, String answer, int fromWrite, int toWrite) {
        NavigableMap<Integer, Integer> history = answers.get(page);
        Integer from = history.floorKey(fromWrite);
        return history.subMap(from == null ? 0 : from, true, toWrite, true).containsValue(answer.hashCode());
    }

    /** Makes the table as it is before the first request. */
    void createTable(JdbcTemplate database) {
        database.execute("""
                create table item(
                    id bigint primary key, category_id bigint not null, name text not null, cents int not null,
                    description text not null)""");
        database.batchUpdate("insert into item values (?, ?, ?, ?, ?)", firstRows);
        database.execute("create index on item(category_id); create index on item(name); analyze item");
    }
}
