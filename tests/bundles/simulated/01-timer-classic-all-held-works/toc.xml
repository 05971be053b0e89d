<?xml version="1.0" encoding="UTF-8"?>
<trace-toc><run number="1"><info>
<target><device platform="macOS" name="Mac" uuid="00000000-0000-0000-0000-000000000000"/>
<process type="attached" name="xperf-shim-darw" pid="31812"/></target>
<summary><start-date>2027-01-02T13:15:13.213-03:30</start-date>
<duration>1.957451</duration>
<instruments-version>16.0 (17E192)</instruments-version></summary></info>
<processes><process name="kernel" pid="0"/>
<process name="other" path="other" pid="4242"/>
<process name="xperf-shim-darw" pid="31812" path="/user/bin/program"/></processes>
<data><table schema="tick" frequency="10"/><table pmc-events="&quot;Cycles&quot; &quot;Instructions&quot; &quot;L1D_CACHE_MISS_LD_NONSPEC&quot; &quot;INST_BRANCH&quot; &quot;BRANCH_MISPRED_NONSPEC&quot; &quot;LD_UNIT_UOP&quot; &quot;ST_UNIT_UOP&quot; &quot;MAP_DISPATCH_BUBBLE&quot; &quot;MAP_STALL&quot; &quot;L1D_TLB_FILL&quot;" schema="counters-profile" trigger="time" sample-rate-micro-seconds="1000"/></data></run></trace-toc>
