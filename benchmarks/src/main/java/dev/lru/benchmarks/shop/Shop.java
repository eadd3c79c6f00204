package dev.lru.benchmarks.shop;

import java.util.concurrent.atomic.LongAdder;
import org.hibernate.cfg.JdbcSettings;
import org.hibernate.resource.jdbc.spi.StatementInspector;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The configuration of a shop that serves product pages, and counts its queries. */
@EntityScan
@EnableJpaRepositories
@Import({ProductPages.class, ProductController.class})
public class Shop {

    public static final String CACHE = "products";

    private final LongAdder queries = new LongAdder();

    /** Makes a product for each id. */
    public void stock(JdbcClient database, long[] ids) {
        database.sql("create table product(id bigint primary key, name text, description text)")
                .update();
        database.sql(
                        "insert into product select distinct id, 'Product ' || id, repeat(md5(id::text), 10) from unnest(?) id")
                .param(ids)
                .update();
        database.sql("analyze product").update();
    }

    /** The statements that Hibernate has sent since the last time of asking. */
    public long takeQueries() {
        return queries.sumThenReset();
    }

    @Bean
    HibernatePropertiesCustomizer countQueries() {
        return properties -> properties.put(JdbcSettings.STATEMENT_INSPECTOR, (StatementInspector) sql -> {
            queries.increment();
            return sql;
        });
    }
}
