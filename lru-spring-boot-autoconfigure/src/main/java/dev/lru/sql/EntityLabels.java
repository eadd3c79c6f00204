package dev.lru.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lru.freshness.ledger.Labels;
import dev.lru.freshness.probe.Probes;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.hibernate.cache.spi.QueryKey;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.internal.EntityCollectionPart;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.sql.Template;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** The labels of the rows that an entity or a collection was read from. No SQL shows them once Hibernate has a copy. */
public final class EntityLabels {

    private static final @Nullable Field QUERY_TEXT = Probes.attempt(
            "the SQL of a cached query",
            "any write evicts every cached query",
            () -> Probes.field(QueryKey.class, "sqlQueryString"));

    private final AutoEvict autoEvict;

    /** Each mapping, as the queries that would read it. A parameter stands for the id, or the owner's key. */
    private final Map<Object, List<String>> queries = new ConcurrentHashMap<>();

    public EntityLabels(AutoEvict autoEvict) {
        this.autoEvict = autoEvict;
    }

    /** A row that is known to exist needs fewer labels. */
    public long[] ofEntity(EntityPersister entity, Object id, boolean exists) {
        return labelsOf(
                () -> queries.computeIfAbsent(entity, same -> queriesOf(entity)),
                () -> keyOf(entity.getIdentifierMapping(), id),
                exists);
    }

    public long[] ofCollection(CollectionPersister collection, Object key) {
        return labelsOf(
                () -> queries.computeIfAbsent(collection, same -> queriesOf(collection)),
                () -> keyOf(collection.getAttributeMapping().getKeyDescriptor(), key),
                false);
    }

    /** Whole tables, since the key's parameters are in Hibernate's own form. */
    public long[] ofCachedQuery(Object key) {
        return labelsOf(
                () -> List.of((String) requireNonNull(ReflectionUtils.getField(requireNonNull(QUERY_TEXT), key))),
                () -> Parameters.UNKNOWN,
                false);
    }

    private long[] labelsOf(Supplier<List<String>> sqls, Supplier<Object> key, boolean exists) {
        try {
            LongStream.Builder labels = LongStream.builder();
            add(sqls.get(), key.get(), exists, labels);
            long[] all = labels.build().toArray();
            return Labels.tidy(all, all.length);
        } catch (RuntimeException | LinkageError unexpectedMapping) {
            return new long[] {TableLabels.ANY_TABLE};
        }
    }

    /** Whether a reader with these labels has read rows of the table by another key than their primary one. */
    boolean mayReadUnnamedRows(int section, long[] read) {
        return SessionReads.holds(read, Labels.someKey(section))
                && autoEvict.catalogues().stream()
                        .map(catalogue -> catalogue.table(requireNonNullElse(autoEvict.nameOf(section), "")))
                        .filter(Objects::nonNull)
                        .anyMatch(table -> table.keys().values().stream()
                                .anyMatch(key -> !table.isRowKey(key)
                                        && SessionReads.holds(read, TableLabels.leaving(table, key))));
    }

    /** A converter may store another value than the id's own. */
    private static Object keyOf(ModelPart mapping, Object id) {
        return mapping.getJdbcTypeCount() == 1
                        && mapping.getJdbcMapping(0).getValueConverter() == null
                        && (id instanceof Number || id instanceof UUID)
                ? id
                : Parameters.UNKNOWN;
    }

    /** Nothing tells which database the mapping belongs to, so each that may have its tables counts. */
    private void add(List<String> sqls, Object key, boolean exists, LongConsumer labels) {
        Parameters parameters = Parameters.of(key);
        List<Catalogue> catalogues = autoEvict.catalogues();
        for (String sql : sqls) {
            boolean found = false;
            for (Catalogue catalogue : catalogues) {
                SqlPlan plan = autoEvict.plan(sql, catalogue);
                boolean hasNoSuchTable =
                        catalogue.isKnown() && catalogues.size() > 1 && isAboutNoTableOf(catalogue, sql);
                if (!hasNoSuchTable) {
                    found = true;
                    plan.read().forEach(labels::accept);
                    plan.rowReads().forEach(rows -> rows.addLabels(parameters, null, exists, labels));
                }
            }
            if (!found) {
                labels.accept(TableLabels.ANY_TABLE);
            }
        }
    }

    private boolean isAboutNoTableOf(Catalogue catalogue, String sql) {
        Tokens text = Lexer.read(sql, catalogue.dialect);
        return text != null && text.all().stream().allMatch(token -> catalogue.table(token) == null);
    }

    private static List<String> queriesOf(EntityPersister entity) {
        Set<String> sqls = new LinkedHashSet<>();
        List<EntityMappingType> types = new ArrayList<>(List.of(entity));
        types.addAll(entity.getSubMappingTypes());
        for (EntityMappingType type : types) {
            EntityPersister persister = type.getEntityPersister();
            String own = persister.getIdentifierTableDetails().getTableName();
            String id = persister.getIdentifierMapping() instanceof BasicValuedModelPart basic
                            && own.equals(basic.getContainingTableExpression())
                    ? basic.getSelectionExpression()
                    : null;
            sqls.add(query(own, id));
            for (String table : persister.getPropertySpaces()) {
                sqls.add(query(table, table.equals(own) ? id : null));
            }
            type.forEachAttributeMapping(attribute -> addQueriesOf(attribute, own, sqls));
        }
        return List.copyOf(sqls);
    }

    private static void addQueriesOf(AttributeMapping attribute, String table, Set<String> sqls) {
        if (attribute instanceof EntityAssociationMapping toOne
                && toOne.getSideNature() == ForeignKeyDescriptor.Nature.TARGET) {
            // Whether the other side exists is written in the other side's table.
            sqls.add(query(toOne.getForeignKeyDescriptor().getKeyTable(), null));
        } else if (!attribute.isPluralAttributeMapping()) {
            attribute.forEachSelectable((index, column) -> {
                if (column.isFormula()) {
                    sqls.add("select " + column.getSelectionExpression().replace(Template.TEMPLATE, "t"));
                } else if (!table.equals(column.getContainingTableExpression())) {
                    sqls.add(query(column.getContainingTableExpression(), null));
                }
            });
        }
    }

    private static List<String> queriesOf(CollectionPersister collection) {
        ForeignKeyDescriptor key = collection.getAttributeMapping().getKeyDescriptor();
        List<String> columns = new ArrayList<>();
        key.visitKeySelectables((index, column) -> columns.add(column.getSelectionExpression()));
        List<String> sqls = new ArrayList<>();
        sqls.add("select count(*) from " + key.getKeyTable()
                + (columns.size() == 1 ? " where " + columns.get(0) + " = ?" : ""));
        for (String table : collection.getCollectionSpaces()) {
            if (!table.equals(key.getKeyTable())) {
                sqls.add(query(table, null));
            }
        }
        // The elements' own tables can hide an element, or put it elsewhere in the order.
        if (collection.getAttributeMapping().getElementDescriptor() instanceof EntityCollectionPart elements) {
            for (String table : elements.getAssociatedEntityMappingType()
                    .getEntityPersister()
                    .getPropertySpaces()) {
                if (!table.equals(key.getKeyTable())) {
                    sqls.add(query(table, null));
                }
            }
        }
        return List.copyOf(sqls);
    }

    private static String query(String table, @Nullable String keyColumn) {
        return "select 1 from " + table + (keyColumn == null ? "" : " where " + keyColumn + " = ?");
    }
}
