package dev.lru.freshness.shop;

import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.internal.arjuna.objectstore.VolatileStore;
import com.arjuna.ats.internal.arjuna.utils.UuidProcessId;
import com.arjuna.common.internal.util.propertyservice.BeanPopulator;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import org.postgresql.xa.PGXADataSource;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Narayana, with no files and no ports, and a data source whose connections take part in its transactions. */
public final class Jta extends AbstractDataSource {

    public static final TransactionManager MANAGER = narayana();

    private final PGXADataSource database = new PGXADataSource();
    private final Map<Transaction, XAConnection> enlisted = new ConcurrentHashMap<>();
    private final Queue<XAConnection> idle = new ConcurrentLinkedQueue<>();
    private final DataSource autoCommitting;

    public Jta(String url, DataSource autoCommitting) {
        database.setUrl(url);
        this.autoCommitting = autoCommitting;
    }

    private static TransactionManager narayana() {
        arjPropertyManager.getCoreEnvironmentBean().setProcessImplementation(new UuidProcessId());
        arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        for (String store : Arrays.asList(null, "communicationStore", "stateStore")) {
            BeanPopulator.getNamedInstance(ObjectStoreEnvironmentBean.class, store)
                    .setObjectStoreType(VolatileStore.class.getName());
        }
        return com.arjuna.ats.jta.TransactionManager.transactionManager();
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            Transaction transaction = MANAGER.getTransaction();
            if (transaction == null) {
                return autoCommitting.getConnection();
            }
            if (!enlisted.containsKey(transaction)) {
                enlist(transaction);
            }
            return enlisted.get(transaction).getConnection();
        } catch (SystemException | RollbackException failure) {
            throw new SQLException(failure);
        }
    }

    private void enlist(Transaction transaction) throws SQLException, SystemException, RollbackException {
        XAConnection pooled = idle.poll();
        XAConnection connection = pooled != null ? pooled : database.getXAConnection();
        transaction.enlistResource(connection.getXAResource());
        enlisted.put(transaction, connection);
        transaction.registerSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {}

            @Override
            public void afterCompletion(int status) {
                idle.add(enlisted.remove(transaction));
            }
        });
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }
}
