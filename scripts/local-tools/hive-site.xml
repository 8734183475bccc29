<?xml version="1.0" encoding="UTF-8"?>
<!-- There is no metastore service and no Tez: each run has a Derby database in its memory, and uses MapReduce. -->
<configuration>
  <property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:memory:metastore;create=true</value></property>
  <property><name>datanucleus.schema.autoCreateAll</name><value>true</value></property>
  <property><name>hive.metastore.schema.verification</name><value>false</value></property>
  <property><name>hive.execution.engine</name><value>mr</value></property>
  <!-- Hive's tasks expect Java 8, and a library that Hadoop 3.5 no longer brings. -->
  <property><name>mapreduce.application.classpath</name><value>${yarn.application.classpath},@LIB@/commons-collections-3.2.2.jar</value></property>
  <property><name>task.opens</name><value>--add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED</value></property>
  <property><name>mapreduce.admin.map.child.java.opts</name><value>${task.opens}</value></property>
  <property><name>mapreduce.admin.reduce.child.java.opts</name><value>${task.opens}</value></property>
</configuration>
