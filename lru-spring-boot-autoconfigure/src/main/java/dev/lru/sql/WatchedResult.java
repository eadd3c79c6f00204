package dev.lru.sql;

import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows a {@link QueryRead} each row, for as long as the application reads them in order. */
final class WatchedResult extends JdbcProxy<ResultSet> {

    private static final Set<String> ENDING =
            Tokens.words("close previous first last absolute relative afterLast beforeFirst");

    private final Statement statement;
    private final QueryRead read;

    WatchedResult(ResultSet target, Statement statement, QueryRead read) {
        super(target, ResultSet.class);
        this.statement = statement;
        this.read = read;
    }

    @Override
    @Nullable
    Object handle(Method method, @Nullable Object[] arguments) throws Throwable {
        Object answer = pass(method, arguments);
        String name = method.getName();
        if (name.equals("next") && Boolean.TRUE.equals(answer)) {
            read.noteRow(target);
        } else if (name.equals("next")) {
            read.noteEnd();
        } else if (ENDING.contains(name)) {
            read.run();
        }
        return name.equals("getStatement") ? statement : answer;
    }

    @Override
    void unwrapped(Class<?> type) {
        read.run();
    }
}
