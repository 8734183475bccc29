<gendarme>
  <!--
    Gendarme reads compiled code, and is older than async and lambdas. Most exclusions are rules that misread the
    compiler's state machines and closures, or that ask for what .NET has since dropped.
  -->
  <ruleset name="default">
    <rules from="Gendarme.Rules.BadPractice.dll" include="*" exclude="PreferEmptyInstanceOverNullRule | PreferTryParseRule"/>
    <rules from="Gendarme.Rules.Concurrency.dll" include="*"/>
    <rules from="Gendarme.Rules.Correctness.dll" include="*"
           exclude="EnsureLocalDisposalRule | CheckParametersNullityInVisibleMethodsRule | ReviewInconsistentIdentityRule
           | MethodCanBeMadeStaticRule | TypesWithDisposableFieldsShouldBeDisposableRule"/>
    <rules from="Gendarme.Rules.Exceptions.dll" include="DoNotDestroyStackTraceRule | DoNotThrowInUnexpectedLocationRule
           | DoNotThrowReservedExceptionRule | AvoidThrowingBasicExceptionsRule | ExceptionShouldBeVisibleRule"/>
    <rules from="Gendarme.Rules.Maintainability.dll" include="AvoidComplexMethodsRule | AvoidAlwaysNullFieldRule"/>
    <rules from="Gendarme.Rules.Naming.dll" include="*" exclude="UsePreferredTermsRule | UseCorrectSuffixRule"/>
    <rules from="Gendarme.Rules.Performance.dll" include="AvoidUnusedParametersRule | AvoidUnusedPrivateFieldsRule
           | DoNotIgnoreMethodResultRule | RemoveUnusedLocalVariablesRule | AvoidUnsealedUninheritedInternalTypeRule"/>
    <rules from="Gendarme.Rules.Security.dll" include="*"/>
  </ruleset>
</gendarme>
