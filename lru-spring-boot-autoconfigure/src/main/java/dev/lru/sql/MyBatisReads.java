package dev.lru.sql;

import dev.lru.freshness.SourceReads;
import java.util.function.Consumer;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** In a transaction, MyBatis answers a repeated query from memory. A load that may get such an answer reads everything. */
final class MyBatisReads implements Consumer<SourceReads> {

    static final String HOLDER = "org.mybatis.spring.SqlSessionHolder";

    @Override
    public void accept(SourceReads reads) {
        if (TransactionSynchronizationManager.getResourceMap().values().stream()
                .anyMatch(resource -> resource.getClass().getName().equals(HOLDER))) {
            reads.add(TableLabels.ANY_TABLE);
        }
    }
}
