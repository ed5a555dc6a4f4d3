# shellcheck shell=bash
# Drives the real window from outside, by the screen, the pointer, the keys and the clipboard, so that the same
# steps hold for any window system that can be shown in Xvfb.
need_packages "${display_packages[@]}" imagemagick jq xclip

# A script replaces these where X11's way is not the system's.
read_clipboard() { timeout 5 xclip -out -selection clipboard; }
write_clipboard() { printf %s "$1" | xclip -in -selection clipboard >/dev/null 2>&1; }
take_focus() { xdotool search --onlyvisible --name raypick windowfocus; }

start_display() {
    Xvfb -displayfd 3 -screen 0 1400x1000x24 -nolisten tcp -noreset 3>"$scratch/display" 2>/dev/null &
    eventually "the display" test -s "$scratch/display"
    DISPLAY=:$(<"$scratch/display")
    # With no bus, no file dialog opens on the desktop of whoever runs this.
    export DISPLAY XDG_STATE_HOME=$scratch/state DBUS_SESSION_BUS_ADDRESS=disabled: WINIT_X11_SCALE_FACTOR=1
    unset WAYLAND_DISPLAY
}

# Sets the box in which the screen is pure blue, or fails if it is nowhere. Patches under 2,000 pixels are left out, because
# the panel shows the ball's colour too.
find_ball() {
    IFS='x+' read -r ball_width ball_height ball_left ball_top < <(import -window root png:- |
        convert - \( -clone 0 -channel B -separate \) \( -clone 0 -channel G -separate \) -delete 0 +channel \
            -compose minus_src -composite -threshold 35% -morphology open square:4 \
            -define connected-components:area-threshold=2000 -define connected-components:mean-color=true \
            -connected-components 4 -format '%@\n' info: 2>/dev/null)
    [ "$ball_width" -gt 100 ]
}

has_clicks() { [ "$(wc -l <clicks)" -ge "$1" ]; }

# click_finds X Y NAME: a click there on the screen prints a hit on NAME.
click_finds() {
    local before
    before=$(wc -l <clicks)
    xdotool mousemove "$1" "$2" sleep 0.3 click 1
    eventually "a click to be printed" has_clicks $((before + 1))
    [ "$(tail -n1 clicks | jq -r .hit.name)" = "$3" ] || fail "expected $3 at $1,$2: $(tail -n1 clicks)"
}

copies() {
    xdotool mousemove $((left + 321)) $((top + 78)) sleep 0.3 click 1 sleep 0.5
    read_clipboard 2>/dev/null | grep "шар" >/dev/null
}

has_ended() { ! kill -0 "$program" 2>/dev/null; }

# open_window COMMAND...: opens a blue ball, and sets `left` and `top` to the window's corner on the screen.
open_window() {
    cd "$(mktemp -d -p "$scratch")"
    echo '{"version": 1, "camera": {"eye": [0, 0, 10], "target": [0, 0, 0]}, "objects": [
        {"name": "шар", "shape": "sphere", "center": [0, 0, 0], "radius": 1.5, "color": "#0000ff"},
        {"name": "box", "shape": "aabb", "min": [2, 2, 0], "max": [3, 3, 1], "color": "#ff0000"}]}' >"сцена 1.json"
    "$@" "сцена 1.json" --json --size 1000x700 >clicks 2>errors &
    program=$!
    eventually "the ball to be drawn" find_ball
    take_focus
    # The window may still have been fading in.
    sleep 2
    find_ball
    local x=$((ball_left + ball_width / 2)) y=$((ball_top + ball_height / 2))
    click_finds $x $y шар
    read -r left top < <(tail -n1 clicks | jq -r "[$x, $y] as [\$x, \$y] | \"\(\$x - (.cursor[0] | floor)) \(\$y - (.cursor[1] | floor))\"")
}

# What is drawn is what is picked, just inside and outside the ball's four edges.
check_picks() {
    local x=$((ball_left + ball_width / 2)) y=$((ball_top + ball_height / 2)) step
    for step in 3:шар -3:null; do
        local inwards=${step%:*} name=${step#*:}
        click_finds $((ball_left + inwards)) $y "$name"
        click_finds $((ball_left + ball_width - inwards)) $y "$name"
        click_finds $x $((ball_top + inwards)) "$name"
        click_finds $x $((ball_top + ball_height - inwards)) "$name"
    done
    click_finds $x $y шар
}

# Copy reaches another program, and the box is found by a name that another program has copied, and deleted.
check_clipboard() {
    eventually "Copy to reach the clipboard" copies
    write_clipboard box
    xdotool sleep 2 key ctrl+f sleep 1 key ctrl+v sleep 1 key Return sleep 1 key Delete sleep 1
}

# Quitting asks about the deleted box, and Enter saves.
check_quitting() {
    xdotool key ctrl+q sleep 2
    ! has_ended || fail "it quit without asking"
    [ -z "${SCREENSHOT:-}" ] || import -window root "$SCREENSHOT"
    xdotool key Return
    eventually "the program to end" has_ended
    wait "$program" || fail "it ended with status $?: $(<errors)"
    [ "$(jq -r '[.objects[].name] | join(",")' "сцена 1.json")" = шар ] || fail "the deletion was not saved"
    [ ! -s errors ] || fail "on standard error: $(<errors)"
    cd "$root"
    echo "ok: the window draws, picks, copies, pastes, asks and saves"
}

check_window() {
    open_window "$@"
    check_picks
    check_clipboard
    check_quitting
}
