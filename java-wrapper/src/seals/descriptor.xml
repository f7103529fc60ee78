<?xml version="1.0" encoding="UTF-8"?>
<ns:package xmlns:ns="http://www.seals-project.eu/resources/res/tools/bundle/v1"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" id="RobINT" version="${project.version}">
  <ns:description>Ontology and knowledge-graph matcher. Needs robint-melt on the PATH.</ns:description>
  <ns:endorsement>
    <ns:copyright>The RobINT authors</ns:copyright>
    <ns:license>MIT</ns:license>
  </ns:endorsement>
  <ns:wrapper>
    <ns:management>
      <ns:deploy>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>idle.bat</ns:script>
          <ns:error-log>deploy.log</ns:error-log>
        </ns:executable>
      </ns:deploy>
      <ns:start>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>idle.bat</ns:script>
          <ns:error-log>start.log</ns:error-log>
        </ns:executable>
      </ns:start>
      <ns:stop>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>idle.bat</ns:script>
          <ns:error-log>stop.log</ns:error-log>
        </ns:executable>
      </ns:stop>
      <ns:undeploy>
        <ns:executable xsi:type="ns:ShellScript">
          <ns:script>idle.bat</ns:script>
          <ns:error-log>undeploy.log</ns:error-log>
        </ns:executable>
      </ns:undeploy>
    </ns:management>
    <ns:bridge>
      <ns:class>robint.melt.SealsBridge</ns:class>
      <ns:jar>robint-melt.jar</ns:jar>
      <ns:dependencies>
        <ns:lib>lib/matching-base.jar</ns:lib>
        <ns:lib>lib/res-domain-api.jar</ns:lib>
        <ns:lib>lib/res-tool-api.jar</ns:lib>
        <ns:lib>lib/res-tool-impl.jar</ns:lib>
        <ns:lib>lib/slf4j-api.jar</ns:lib>
        <ns:lib>lib/slf4j-simple.jar</ns:lib>
      </ns:dependencies>
    </ns:bridge>
  </ns:wrapper>
</ns:package>
