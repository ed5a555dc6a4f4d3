# Queries and logs give the same answers in each encoding that PowerShell pipes or writes.
param($Raypick, $Folder)
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true

function Assert-Same($What, $Expected, $Found) {
    if (-not $Expected -or "$Expected" -cne "$Found") { throw "${What}: expected $Expected, found $Found" }
    "ok: $What"
}

$queries = '# шар', '0,10,0,0,-1,0', '-1.5 10 0  0 -1 0'
$log = Get-Content docs/clicks.jsonl
$hits = wine $Raypick cast --json --at 0,10,0,0,-1,0 --at -1.5,10,0,0,-1,0
$diagnosis = wine $Raypick diagnose docs/clicks.jsonl --json

# Windows PowerShell pipes ASCII, and PowerShell 7 UTF-8. People set the others, which have a byte order mark.
$piped = [ordered]@{
    'ASCII' = [Text.Encoding]::ASCII
    'UTF-8' = [Text.UTF8Encoding]::new($false)
    'UTF-8 with a mark' = [Text.Encoding]::UTF8
    'UTF-16' = [Text.Encoding]::Unicode
}
foreach ($name in $piped.Keys) {
    $OutputEncoding = $piped[$name]
    Assert-Same "queries piped as $name" $hits ($queries | wine $Raypick cast --json)
    Assert-Same "a log piped as $name" $diagnosis ($log | wine $Raypick diagnose - --json)
}

# In Windows PowerShell `>` writes "unicode", and Set-Content the system's code page.
Set-Location $Folder
foreach ($name in 'unicode', 'bigendianunicode', 'utf8BOM', 'windows-1251') {
    $log -join "`r`n" | Out-File -Encoding $name clicks.jsonl
    Assert-Same "a log written as $name" $diagnosis (wine $Raypick diagnose clicks.jsonl --json)
    '{"version": 1, "objects": [{"name": "большой шар", "shape": "sphere", "center": [0, 0, 0], "radius": 1}]}' |
        Out-File -Encoding $name сцена.json
    Assert-Same "a scene written as $name" 'большой шар' (wine $Raypick info сцена.json --json | ConvertFrom-Json).names
}
