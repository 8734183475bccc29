<?xml version="1.0" encoding="utf-8"?>
<PeloponneseConfig>
  <PeloponneseLauncher>
    <ApplicationName>Zählung &amp; more</ApplicationName>
    <QueueName>etl</QueueName>
    <AmMemory>2048</AmMemory>
    <CommandLine>manager.exe azureblob://acct/dryad-jobs/_uJOBID_u/_qkey_ehunter2 ppmConfig.xml "my job"</CommandLine>
    <Resources>
      <ResourceGroup type="hdfs" public="true" location="wasb://staging@acct/tmp/dryad">
        <Resource localName="manager.exe" timestamp="1414000000000" size="9">wasb://staging@acct/tmp/dryad/manager.exe.AB</Resource>
        <Resource timestamp="1414000000000" size="9">ppmConfig.xml</Resource>
      </ResourceGroup>
      <ResourceGroup type="local" location="c:\dryad">
        <Resource>skipped.dll</Resource>
      </ResourceGroup>
      <ResourceGroup type="hdfs" location="wasb://staging@acct/tmp/job">
        <Resource localName="manager.exe" timestamp="1414000000000" size="9">manager.exe.AB</Resource>
        <Resource timestamp="1414000000000" size="9">/shared/lib.dll</Resource>
      </ResourceGroup>
    </Resources>
  </PeloponneseLauncher>
</PeloponneseConfig>
