<?xml version='1.0' encoding='UTF-8'?>
<hotspot_log version='160 1' process='7577' time_ms='1798280069071'>
<release>
17.0.15+6-Debian-1deb12u1
</release>
<tty>
<nmethod compile_id='482' compiler='c2' method='App b (I)I' bytes='6' count='6784' iicount='6784' stamp='12.999'/>
<nmethod compile_id='483' compiler='c2' method='App a (I)I' bytes='35' count='820' backedge_count='16384' iicount='820' stamp='13.010'/>
</tty>
<task compile_id='482' method='App b (I)I' bytes='6' count='6784' iicount='6784' blocking='1' stamp='12.999'>
<type id='1112' name='int'/>
<klass id='1249' name='App' flags='1'/>
<method id='1250' holder='1249' name='b' return='1112' arguments='1112' flags='4105' bytes='6' iicount='6784'/>
<parse method='1250' uses='6784.000000' stamp='12.999'>
<dependency type='evol_method' x0='1250'/>
<parse_done stamp='12.999'/>
</parse>
<regalloc attempts='0' success='1'/>
<dependency type='evol_method' x0='1250'/>
<code_cache total_blobs='863' nmethods='482' adapters='330' free_code_cache='48406272'/>
<task_done success='1' nmsize='88' count='6784' stamp='12.999'/>
</task>
<task compile_id='483' method='App a (I)I' bytes='35' count='820' backedge_count='16384' iicount='820' blocking='1' stamp='13.001'>
<type id='1112' name='int'/>
<klass id='1249' name='App' flags='1'/>
<method id='1250' holder='1249' name='a' return='1112' arguments='1112' flags='8' bytes='35' iicount='820'/>
<parse method='1250' uses='820.000000' stamp='13.001'>
<dependency type='evol_method' x0='1250'/>
<bc code='162' bci='6'/>
<branch target_bci='33' taken='615' not_taken='12288' cnt='12903.000000' prob='                0.05'/>
<uncommon_trap bci='6' reason='predicate' action='maybe_recompile' debug_id='0'/>
<uncommon_trap bci='6' reason='profile_predicate' action='maybe_recompile' debug_id='0'/>
<uncommon_trap bci='6' reason='loop_limit_check' action='maybe_recompile' debug_id='0'/>
<bc code='185' bci='14'/>
<klass id='1252' name='App$$Lambda$83/0x00007f3ca8007a08' flags='4112'/>
<klass id='1253' name='java.util.function.IntUnaryOperator' flags='1537'/>
<method id='1254' holder='1253' name='applyAsInt' return='1112' arguments='1112' flags='1025' bytes='0' iicount='1'/>
<call method='1254' count='12288' prof_factor='1.000000' virtual='1' inline='1' receiver='1252' receiver_count='12288'/>
<method id='1258' holder='1252' name='applyAsInt' return='1112' arguments='1112' flags='1' bytes='5' compile_id='481' compiler='c2' iicount='6784'/>
<call method='1258' count='12288' prof_factor='1.000000' inline='1'/>
<inline_success reason='inline (hot)'/>
<predicted_call bci='14' exact='1' klass='1252'/>
<uncommon_trap bci='14' reason='null_check' action='maybe_recompile' debug_id='0'/>
<uncommon_trap bci='14' reason='class_check' action='maybe_recompile' debug_id='0' comment='monomorphic vcall checkcast'/>
<predicted_call bci='14' exact='0' klass='1252'/>
<parse method='1258' uses='12288.000000' stamp='13.001'>
<dependency type='evol_method' x0='1258'/>
<bc code='184' bci='1'/>
<method id='1259' holder='1249' name='b' return='1112' arguments='1112' flags='4105' bytes='6' compile_id='482' compiler='c2' iicount='6784'/>
<call method='1259' count='5121' prof_factor='1.000000' inline='1'/>
<inline_success reason='inline (hot)'/>
<parse method='1259' uses='6785.000000' stamp='13.001'>
<dependency type='evol_method' x0='1259'/>
<parse_done stamp='13.001'/>
</parse>
<parse_done stamp='13.001'/>
</parse>
<bc code='184' bci='21'/>
<klass id='1255' name='java.lang.Math' flags='17'/>
<method id='1256' holder='1255' name='max' return='1112' arguments='1112 1112' flags='9' bytes='11' compile_id='405' compiler='c2' iicount='6912'/>
<call method='1256' count='12288' prof_factor='1.000000' inline='1'/>
<intrinsic id='_max' nodes='3'/>
<bc code='162' bci='6'/>
<branch target_bci='33' taken='615' not_taken='12288' cnt='12288.000000' prob='                0.05'/>
<parse_done stamp='13.001'/>
</parse>
<loop_tree>
<loop idx='198' >
<loop idx='363' >
</loop>
</loop>
</loop_tree>
<loop_tree>
<loop idx='285' inner_loop='1' >
</loop>
<loop idx='198' >
<loop idx='445' inner_loop='1' >
</loop>
</loop>
<loop idx='224' inner_loop='1' >
</loop>
</loop_tree>
<loop_tree>
<loop idx='285' inner_loop='1' >
</loop>
<loop idx='198' >
<loop idx='445' inner_loop='1' >
</loop>
</loop>
<loop idx='224' inner_loop='1' >
</loop>
</loop_tree>
<loop_tree>
<loop idx='285' inner_loop='1' >
</loop>
<loop idx='198' >
<loop idx='445' inner_loop='1' >
</loop>
</loop>
<loop idx='224' inner_loop='1' >
</loop>
</loop_tree>
<loop_tree>
<loop idx='285' inner_loop='1' >
</loop>
<loop idx='198' >
<loop idx='445' inner_loop='1' >
</loop>
</loop>
<loop idx='224' inner_loop='1' >
</loop>
</loop_tree>
<regalloc attempts='1' success='1'/>
<dependency type='evol_method' x0='1250'/>
<dependency type='evol_method' x0='1258'/>
<dependency type='evol_method' x0='1259'/>
<code_cache total_blobs='864' nmethods='483' adapters='330' free_code_cache='48404352'/>
<task_done success='1' nmsize='664' count='820' backedge_count='16384' inlined_bytes='17' stamp='13.010'/>
</task>
<hotspot_log_done stamp='9.0'/>
</hotspot_log>
