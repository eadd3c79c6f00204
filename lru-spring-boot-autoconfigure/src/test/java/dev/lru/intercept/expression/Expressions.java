package dev.lru.intercept.expression;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded expressions over the parameters of {@link Samples}: mostly sensible, and now and then ill-typed. */
final class Expressions {

    private static final Pattern HOLE = Pattern.compile("<(text|number|truth|any)>");

    private static final Map<String, List<String>> LEAVES = Map.of(
            "text",
            List.of(
                    "#name",
                    "#p2",
                    "#a2",
                    "'x'",
                    "''",
                    "'it''s'",
                    "methodName",
                    "#root.methodName",
                    "#root.method.name",
                    "#root.targetClass.simpleName",
                    "getMethodName()",
                    "#root.args[2]",
                    "#item.address.city",
                    "#color.name()",
                    "#tags[0]",
                    "#filters['a']",
                    "#filters[a]",
                    "#id.toString()",
                    "#item.class.simpleName"),
            "number",
            List.of(
                    "#id",
                    "#page",
                    "#p0",
                    "#a1",
                    "args[1]",
                    "0",
                    "2",
                    "-1",
                    "3L",
                    "1.5",
                    "#item.id",
                    "#item.getId()",
                    "#item.address.zip",
                    "#pageable.pageNumber",
                    "#pageable.offset",
                    "#tags.size()",
                    "#root.args.length",
                    "T(Integer).MAX_VALUE",
                    "#color.ordinal"),
            "truth",
            List.of(
                    "true",
                    "false",
                    "#item.old",
                    "#name.empty",
                    "#tags.isEmpty()",
                    "#id != null",
                    "#any == null",
                    "#pageable.paged",
                    "#color == T(dev.lru.intercept.expression.Samples$Color).RED",
                    "#any instanceof T(Number)"),
            "any",
            List.of(
                    "#any",
                    "#any",
                    "'' + #rest",
                    "#p9?.class",
                    "#rest[0]",
                    "#item.editions",
                    "#color",
                    "#item",
                    "#item.label",
                    "#item?.address?.city",
                    "#tags",
                    "#pageable",
                    "#pageable.sort",
                    "#item.shelves",
                    "#item.notes[1]",
                    "#item.notes[1L]",
                    "#item.subtitle",
                    "null",
                    "#missing",
                    "{1, 'a'}",
                    "{}",
                    "#tags?.[1]",
                    "#item.subtitle?.empty"));

    private static final Map<String, List<String>> BRANCHES = Map.of(
            "text",
            List.of(
                    "<text> + <any>",
                    "<number> + ':' + <text>",
                    "'k' + <number> + '-' + <any>",
                    "<number> + <number> + <text>",
                    "<text>.toLowerCase()",
                    "<text>?.trim()",
                    "<text>.concat(<text>)",
                    "<text> ?: 'none'",
                    "<truth> ? <text> : <text>",
                    "T(String).valueOf(<number>)",
                    "T(String).format('%s-%s', <any>, <number>)",
                    "T(String).join(',', #tags)",
                    "#item.describe(<any>)",
                    "<text>.substring(0, 1)",
                    "<text>[0]",
                    "T(java.util.Objects).toString(<any>)"),
            "number",
            List.of(
                    "<number> + <number>",
                    "<number> - <number>",
                    "<number> * <number>",
                    "<number> / <number>",
                    "<number> % 3",
                    "-<number>",
                    "<number> ^ 2",
                    "<text>.length()",
                    "<text>.hashCode()",
                    "T(java.util.Objects).hash(<text>, <number>)",
                    "T(java.util.Objects).hash(<text>)",
                    "T(Math).abs(<number>)",
                    "#item.plus(<number>)",
                    "#id ?: 0"),
            "truth",
            List.of(
                    "<number> > <number>",
                    "<number> <= <number>",
                    "<number> lt <number>",
                    "<number> >= <number>",
                    "<text> < <text>",
                    "<number> == <number>",
                    "<text> != <text>",
                    "<any> == <any>",
                    "<truth> and <truth>",
                    "<truth> || <truth>",
                    "!<truth>",
                    "<text>.startsWith(<text>)",
                    "<text> matches '[A-Z].*'",
                    "{'Ada', 'b'}.contains(<any>)",
                    "#tags.contains(<text>)",
                    "<number> between {0, 2}"),
            "any",
            List.of(
                    "<text>",
                    "<number>",
                    "<truth>",
                    "{<any>, <any>}",
                    "<any> ?: <any>",
                    "T(java.util.Arrays).asList(<any>)",
                    "T(java.util.List).of(<text>, <number>)",
                    "new org.springframework.cache.interceptor.SimpleKey(<any>, <any>)",
                    "new dev.lru.intercept.expression.Samples$Pair(<any>, <number>)",
                    "<any>?.toString()"));

    private final Random random;

    Expressions(Random random) {
        this.random = random;
    }

    String key() {
        return generate(Samples.pick(random, "text", "text", "number", "any"), random.nextInt(4));
    }

    String condition() {
        return generate("truth", random.nextInt(3));
    }

    private String generate(String kind, int depth) {
        List<String> choices = (depth == 0 ? LEAVES : BRANCHES).get(random.nextInt(25) == 0 ? "any" : kind);
        return HOLE.matcher(choices.get(random.nextInt(choices.size())))
                .replaceAll(hole -> Matcher.quoteReplacement(operand(generate(hole.group(1), random.nextInt(depth)))));
    }

    private static String operand(String expression) {
        return expression.contains(" ") || expression.matches("[-!\\d].*") ? "(" + expression + ")" : expression;
    }
}
